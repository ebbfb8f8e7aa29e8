//! The codecs of an export: its source's as far as they can be applied, or else the usual ones.

use super::document::{dict, entry_mut, named, set};
use crate::Result;
use crate::array::{DType, Object};
use crate::format::codecs::Codec;
use crate::format::zarr::element::Element;
use crate::format::zarr::filters::Real;
use crate::format::zarr::json::{JsonField, Version};
use crate::format::zarr::metadata::Metadata;
use crate::format::zarr::pipeline::{Pipeline, SHARDING};
use crate::format::zarr::stage::CodecStage;

/// Gives a document Blosc with LZ4, which was zarr-python's default and is quick to write.
pub fn set_usual(document: &mut Object, version: Version, element: &Element) {
    let (strings, size) = match element {
        Element::Strings(DType::Str) => (Some("vlen-utf8"), 1),
        Element::Strings(_) => (Some("vlen-bytes"), 1),
        Element::Fixed(packed) => (None, packed.size().max(1)),
    };
    let blosc =
        [("cname", "lz4".into()), ("clevel", Object::Int(5)), ("blocksize", Object::Int(0))];
    if version == Version::Two {
        let filter = |name: &str| Object::List(vec![dict(&[("id", name.into())])]);
        set(document, "filters", strings.map_or(Object::None, filter));
        let own = [("id", "blosc".into()), ("shuffle", Object::Int(1))];
        return set(document, "compressor", dict(&[&own[..], &blosc].concat()));
    }
    let bytes = || named("bytes", &[("endian", "little".into())]);
    let own = [("typesize", Object::Int(size.into())), ("shuffle", "shuffle".into())];
    let compressor = named("blosc", &[&own[..], &blosc].concat());
    let layout = strings.map_or_else(bytes, |name| named(name, &[]));
    set(document, "codecs", Object::List(vec![layout, compressor]));
}

/// Leaves a copy of `stored`'s document with codecs that can be applied. Names those that went.
pub fn keep_writable(document: &mut Object, stored: &Metadata) -> Result<Vec<String>> {
    if is_transposed_shard(&stored.pipeline) {
        set_usual(document, stored.version, &stored.element);
        return Ok(vec![SHARDING.to_owned()]);
    }
    let real = if let Element::Fixed(packed) = &stored.element { Real::of(packed) } else { None };
    let mut sifter = Sifter { real, changed: Vec::new() };
    if stored.version == Version::Three {
        sifter.list(document, "codecs")?;
        return Ok(sifter.changed);
    }
    sifter.list(document, "filters")?;
    if let Some(compressor) = entry_mut(document, "compressor").filter(|own| **own != Object::None)
        && !sifter.adapt(compressor)?
    {
        *compressor = Object::None;
    }
    Ok(sifter.changed)
}

fn is_transposed_shard(pipeline: &Pipeline) -> bool {
    let sharding = pipeline.sharding.as_ref();
    sharding.is_some_and(|own| pipeline.order.is_some() || is_transposed_shard(&own.inner))
}

struct Sifter {
    /// The type of the array's elements, if they are real numbers.
    real: Option<Real>,
    changed: Vec<String>,
}

impl Sifter {
    fn list(&mut self, holder: &mut Object, key: &str) -> Result<()> {
        let Some(list @ Object::List(_)) = entry_mut(holder, key) else { return Ok(()) };
        let mut kept = Vec::new();
        for mut codec in std::mem::replace(list, Object::None).into_list() {
            if self.adapt(&mut codec)? {
                kept.push(codec);
            }
        }
        if !kept.is_empty() {
            *list = Object::List(kept);
        }
        Ok(())
    }

    /// Changes a codec to one that can be applied, or tells that there is none.
    fn adapt(&mut self, codec: &mut Object) -> Result<bool> {
        let field = JsonField::new(codec, "codecs");
        let (name, settings) = field.named()?;
        let (name, compressor) = (name.to_owned(), settings.get("cname").text().map(str::to_owned));
        // What is no stage lays the elements out.
        let stage = CodecStage::parse(field, self.real, 1).ok();
        let settings = match codec.get("configuration") {
            Some(_) => entry_mut(codec, "configuration"),
            None => Some(codec),
        };
        match (stage, settings) {
            (None, Some(settings)) if name == SHARDING => self.list(settings, "codecs")?,
            (Some(CodecStage::Blosc(blosc)), Some(settings)) if blosc.codec == Codec::BloscLz => {
                self.changed.push(compressor?);
                set(settings, "cname", "lz4".into());
            }
            (Some(CodecStage::Filter(filter)), _) if filter.is_exact_for(self.real) => {}
            (Some(stage), _) if stage.is_filter() => {
                self.changed.push(name);
                return Ok(false);
            }
            _ => {}
        }
        Ok(true)
    }
}
