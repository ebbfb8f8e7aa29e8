use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use zlib_rs::{DeflateConfig, compress_bound, compress_slice, crc32::crc32};

use super::*;
use crate::Code;
use crate::source::Deferred;
use crate::source::task::{StepEnd, Task, block_on};
use crate::testing::host;

const RAW: i32 = -15;
const GZIP: i32 = 31;

/// Random bytes among zeros, which are quick to deflate even in a debug build.
fn content(len: usize) -> Vec<u8> {
    let mut random = Pcg32::seed_from_u64(len as u64);
    let mut bytes = vec![0; len];
    bytes.chunks_mut(2048).for_each(|run| random.fill_bytes(run.split_at_mut(run.len() / 16).0));
    bytes
}

fn compress(bytes: &[u8], window_bits: i32) -> Vec<u8> {
    let config = DeflateConfig { window_bits, ..DeflateConfig::best_speed() };
    compress_slice(&mut vec![0; compress_bound(bytes.len()) + 64], bytes, config).0.to_vec()
}

fn member(bytes: &[u8], deflated: impl Backend + 'static) -> Source {
    let size = bytes.len() as u64;
    Inflater::default().deflated(0, Source::new(deflated), size, crc32(0, bytes)).unwrap()
}

fn gunzip_all(file: Vec<u8>) -> Result<Vec<u8>> {
    let source = block_on(unpack(Source::new(file), Codec::Gzip, Default::default()))?;
    source.read(0, source.size())
}

struct Counted(Vec<u8>, Arc<AtomicU64>);

impl Backend for Counted {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        self.1.fetch_add(into.len() as u64, Relaxed);
        self.0.read_at(offset, into)
    }
}

#[test]
fn sizes_around_the_edges_of_blocks_read_whole() {
    for len in [1, 1023, 1024, 1025, start_of(2) - 1, start_of(2), start_of(8), start_of(8) + 1] {
        let bytes = content(len as usize);
        assert_eq!(member(&bytes, compress(&bytes, RAW)).read(0, len).unwrap(), bytes);
        assert_eq!(gunzip_all(compress(&bytes, GZIP)).unwrap(), bytes);
    }
}

#[test]
fn ascending_reads_inflate_once_and_others_start_near() {
    let bytes = content(12 << 20);
    let (deflated, counter) = (compress(&bytes, RAW), Arc::new(AtomicU64::new(0)));
    let deflated_size = deflated.size();
    let source = member(&bytes, Counted(deflated, counter.clone()));
    let check = |offset: usize| {
        assert_eq!(source.read(offset as u64, 100).unwrap(), bytes[offset..][..100]);
    };
    check(0);
    assert!(counter.swap(0, Relaxed) <= 2048);
    (2000..bytes.len() - 100).step_by(150_000).chain([bytes.len() - 100]).for_each(check);
    assert_eq!(counter.swap(0, Relaxed), deflated_size);
    check(1_500_000);
    assert!(counter.load(Relaxed) <= BLOCK_BYTES);
}

#[test]
fn a_long_skip_pauses_and_survives_missing_bytes() {
    let bytes = content(20 << 20);
    let deflated = compress(&bytes, RAW);
    let source = member(&bytes, Deferred { id: 0, size: deflated.size(), gap: 1000 });
    let far = 19 << 20;
    let read = || source.read_ranges(&[5000..5010, far as u64..far as u64 + 300_000]);
    let (read, rounds) = host(&[&deflated], step(read));
    let fetched: u64 =
        rounds.concat().iter().map(|asked| asked.range.end - asked.range.start).sum();
    assert_eq!(read.unwrap(), [&bytes[5000..5010], &bytes[far..][..300_000]].concat());
    assert!(fetched <= deflated.size() + (64 << 10));

    let source = member(&bytes, deflated);
    let mut task = Task::new(Box::pin(step(|| source.read(far as u64, 1))));
    let steps = (0..).take_while(|_| matches!(task.step(), StepEnd::Continue { .. })).count();
    assert_eq!(steps, 3);
}

#[test]
fn gzip_may_have_several_members_and_padding() {
    let (first, second) = (content(200_000), content(7));
    let members = [compress(&first, GZIP), compress(&[], GZIP), compress(&second, GZIP)];
    let file = [members.concat(), vec![0; 9]].concat();
    assert_eq!(gunzip_all(file).unwrap(), [first, second].concat());
}

#[test]
fn a_stored_member_is_checked_once_all_of_it_is_read_in_any_order() {
    let bytes = content(9000);
    for (crc, is_right) in [(crc32(0, &bytes), true), (1, false)] {
        let source = checked(Source::new(bytes.clone()), crc);
        for (offset, len) in [(6000, 3000), (0, 10), (2000, 600), (5, 2100), (4000, 1), (5000, 999)]
        {
            assert!(source.read(offset, len).is_ok());
        }
        assert_eq!(source.slice(2600, 3400).unwrap().read(0, 3400).is_ok(), is_right);
        assert_eq!(source.read(0, 1).is_ok(), is_right);
    }
}

#[test]
fn truncation_and_wrong_checksums_are_named() {
    let bytes = content(5000);
    let mut file = compress(&bytes, GZIP);
    for len in [3, 100, file.len() - 1] {
        assert_eq!(gunzip_all(file[..len].to_vec()).unwrap_err().code(), Code::Truncated);
    }
    let crc = file.len() - 8;
    file[crc] ^= 1;
    assert!(gunzip_all(file).unwrap_err().message().contains("CRC"));

    let open = |size, crc| {
        let deflated = Source::new(compress(&bytes, RAW));
        Inflater::default().deflated(0, deflated, size, crc)?.read(0, size)
    };
    assert!(open(5000, 1).unwrap_err().message().contains("CRC"));
    for size in [4999, 5001, 1 << 30] {
        assert!(open(size, crc32(0, &bytes)).unwrap_err().message().contains("stated size"));
    }
    assert_eq!(open(1 << 60, 0).unwrap_err().code(), Code::Limit);
}
