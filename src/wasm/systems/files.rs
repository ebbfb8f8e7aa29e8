//! Each system's `load` and `save`.

use wasm_bindgen::prelude::*;

use super::{csr, human, label, unknown};
use crate::Result;
use crate::csr::{BATCH_SIZES, Column, CsrBatch, CsrData};
use crate::dataset::save_datasets;
use crate::format::Format;
use crate::human::HumanData;
use crate::label::LabelTensor;
use crate::source::task::{block_on, step};
use crate::tree::{Array, Node};
use crate::wasm::from_js::{self, optional, property};
use crate::wasm::job::Job;
use crate::wasm::session::Session;

#[wasm_bindgen]
impl Session {
    /// Reads the open file as the plain data of a system's class.
    pub fn load(&self, system: String, options: JsValue) -> Job {
        self.on_file(async move |file| {
            let path = from_js::path(&property(&options, "path"))?;
            match system.as_str() {
                "csr" => read_set(&file.node(&path).await?, &property(&options, "index")).await,
                "label" => Ok(label::tensor_to_js(&LabelTensor::load(&file, &path).await?)),
                "human" => {
                    let kind = human::kind(&property(&options, "kind"))?;
                    human::record_to_js(&HumanData::load(&file, kind).await?)
                }
                _ => unknown(&system),
            }
        })
    }
}

/// A job that writes the file of a system's plain data.
#[wasm_bindgen]
pub fn save(system: String, subject: JsValue, options: JsValue) -> Job {
    Job::writing(async move |mut out| {
        match system.as_str() {
            "csr" => save_datasets(csr::datasets(&subject, &options)?, &mut out).await?,
            "label" => label::tensor(&subject)?.save(&mut out).await?,
            "human" => {
                let name = property(&options, "format");
                let named = |name| Format::named(&from_js::text(name, "The format")?);
                let format = optional(&name).map_or(Ok(Format::Npz), named)?;
                human::record(&subject)?.save(format, &mut out).await?
            }
            _ => return unknown(&system),
        }
        Ok(JsValue::UNDEFINED)
    })
}

/// Loads a ragged set from datasets that are already in memory.
pub fn from_datasets(datasets: &JsValue, index: &JsValue) -> Result<JsValue> {
    ensure!(from_js::is_plain_object(datasets), Argument, "The datasets must be a plain object.");
    let child = |(name, values): (String, JsValue)| {
        Ok((name, Array::from(from_js::values(&values)?).into()))
    };
    let children = from_js::entries(datasets).into_iter().map(child).collect::<Result<_>>()?;
    block_on(read_set(&Node::group(children), index))
}

/// The whole of a batch is a batch, and any selection is a plain set.
async fn read_set(node: &Node, index: &JsValue) -> Result<JsValue> {
    let is_batch = optional(index).is_none() && step(|| node.find(BATCH_SIZES)).await?.is_some();
    Ok(csr::column_to_js(&match is_batch {
        true => Column::Batch(CsrBatch::read(node).await?),
        false => Column::Set(CsrData::read(node, &from_js::index(index)?).await?),
    }))
}
