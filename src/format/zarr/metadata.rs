//! What an array's document says.

use super::chunk_keys::ChunkKeys;
use super::element::{self, Element, unsupported};
use super::fill;
use super::json::{JsonField, Version, key_in};
use super::pipeline::{Pipeline, is_big_endian};
use crate::array::{Object, volume};
use crate::format::packed::check_shape;
use crate::{Result, limits};

pub struct Metadata {
    pub version: Version,
    /// What all the rest was read from.
    pub document: Object,
    pub shape: Vec<u64>,
    pub element: Element,
    /// One element as it is stored, or one string.
    pub fill: Vec<u8>,
    /// What makes one file: a chunk, or a shard.
    pub pipeline: Pipeline,
    keys: ChunkKeys,
}

impl Metadata {
    pub fn parse(version: Version, document: Object) -> Result<Metadata> {
        let root = JsonField::new(&document, "metadata");
        let shape = root.get("shape").counts()?;
        check_shape(&shape)?;
        let (element, pipeline, keys) = match version {
            Version::Two => version_2(root, &shape)?,
            Version::Three => version_3(root, &shape)?,
        };
        let unit = pipeline.shards().map_or(&pipeline, |sharding| &sharding.inner);
        let chunk_bytes = volume(&unit.shape).saturating_mul(element.size().max(1));
        ensure!(
            chunk_bytes <= limits::CHUNK_BYTES,
            Limit,
            "Each chunk inflates to {} MiB, and the limit is {} MiB. Save it again with smaller chunks.",
            chunk_bytes >> 20,
            limits::CHUNK_BYTES >> 20
        );
        if unit.sharding.is_some() && matches!(element, Element::Strings(_)) {
            return Err(unsupported("nesting of strings within", "sharding_indexed"));
        }
        let fill = fill::parse(root.get("fill_value"), &element)?;
        Ok(Metadata { version, shape, element, fill, pipeline, keys, document })
    }

    /// The shape, in which an array without axes has one row.
    pub fn extent(&self) -> Vec<u64> {
        if self.shape.is_empty() { vec![1] } else { self.shape.clone() }
    }

    /// What makes the least that can be read alone: a file, or a chunk within a shard.
    pub fn unit(&self) -> &Pipeline {
        self.pipeline.shards().map_or(&self.pipeline, |sharding| &sharding.inner)
    }

    /// The key of the file that holds the element at `place`, of the array at `path`.
    pub fn key(&self, path: &str, place: &[u64]) -> String {
        let axes = place.iter().zip(&self.pipeline.shape).take(self.shape.len());
        key_in(path, &self.keys.name(&axes.map(|(at, len)| at / len).collect::<Vec<_>>()))
    }
}

fn version_2(root: JsonField, shape: &[u64]) -> Result<(Element, Pipeline, ChunkKeys)> {
    let mut codecs = root.get("filters").any_items()?;
    codecs.extend(Some(root.get("compressor")).filter(|compressor| !compressor.is_null()));
    let element = match root.get("dtype") {
        objects if objects.is("|O") => {
            let name = codecs.first().ok_or_else(|| root.get("filters").invalid())?.named()?.0;
            Element::of_codec(name).ok_or_else(|| unsupported("codec", name))?
        }
        dtype => Element::Fixed(element::numpy(dtype)?),
    };
    let pipeline = Pipeline::parse(&codecs, chunk_shape(root.get("chunks"), shape)?, &element)?;
    let keys = ChunkKeys::of_separator(root.get("dimension_separator"))?;
    Ok((element, pipeline.in_order(root.get("order"))?, keys))
}

fn version_3(root: JsonField, shape: &[u64]) -> Result<(Element, Pipeline, ChunkKeys)> {
    if let Some(transformer) = root.get("storage_transformers").any_items()?.first() {
        return Err(unsupported("storage transformer", transformer.named()?.0));
    }
    let is_needed = |value: &Object| value.get("must_understand") == Some(&Object::Bool(true));
    let mut extensions = root.entries()?.iter().filter(|(name, _)| name != "attributes");
    if let Some((name, _)) = extensions.find(|(_, value)| is_needed(value) && !is_known(value)) {
        return Err(unsupported("extension", name));
    }
    let chunks = match root.get("chunk_grid").named()? {
        ("regular", settings) => chunk_shape(settings.get("chunk_shape"), shape)?,
        (name, _) => return Err(unsupported("chunk grid", name)),
    };
    let codecs = root.get("codecs");
    let element = Element::of_data_type(root.get("data_type"), is_big_endian(codecs)?)?;
    let pipeline = Pipeline::parse(&codecs.items()?, chunks, &element)?;
    Ok((element, pipeline, ChunkKeys::of_encoding(root.get("chunk_key_encoding"))?))
}

/// Whether a member is one of those that may also say that they must be understood.
fn is_known(member: &Object) -> bool {
    let name = JsonField::new(member, "").get("name");
    ["regular", "default", "v2"].iter().any(|known| name.is(known))
}

/// An axis without positions may have chunks without any.
fn chunk_shape(chunks: JsonField, shape: &[u64]) -> Result<Vec<u64>> {
    let lens = chunks.counts()?;
    let suits = |(&chunk, &len): (&u64, &u64)| chunk <= limits::ROWS && (chunk > 0 || len == 0);
    if lens.len() != shape.len() || !lens.iter().zip(shape).all(suits) {
        return Err(chunks.invalid());
    }
    Ok(if lens.is_empty() { vec![1] } else { lens.into_iter().map(|len| len.max(1)).collect() })
}
