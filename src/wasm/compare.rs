//! A session's calls that compare rows. Between open files, only fingerprints cross, as text.

use wasm_bindgen::prelude::*;

use super::from_js::names;
use super::job::Job;
use super::session::Session;
use super::{from_js, to_js};
use crate::Result;
use crate::array::Object;
use crate::dataset::{AuditFinding, LeakSource};
use crate::table::{Fingerprint, RowChanges};

fn listed(value: &JsValue) -> Result<Vec<String>> {
    Ok(names(value)?.unwrap_or_default())
}

#[wasm_bindgen]
impl Session {
    pub fn distinct(&self, id: u32, columns: JsValue) -> Job {
        self.derive(id, async move |table| table.distinct(names(&columns)?.as_deref()).await)
    }

    pub fn duplicates(&self, id: u32, columns: JsValue) -> Job {
        self.derive(id, async move |table| table.duplicates(names(&columns)?.as_deref()).await)
    }

    pub fn aggregate(&self, id: u32, by: JsValue, figures: JsValue) -> Job {
        self.derive(id, async move |table| {
            ensure!(
                from_js::is_plain_object(&figures),
                Argument,
                "The figures must be an object, such as {{ score: \"mean(score)\" }}."
            );
            let call =
                |(name, call): (String, JsValue)| Ok((name, from_js::text(&call, "A figure")?));
            let figures = from_js::entries(&figures).into_iter().map(call);
            table.aggregate(&listed(&by)?, &figures.collect::<Result<Vec<_>>>()?).await
        })
    }

    /// What another table needs for `among`.
    pub fn hashes(&self, id: u32, columns: JsValue) -> Job {
        self.on_view(id, async move |view| {
            Ok(view.table().fingerprint_as_other(&listed(&columns)?).await?.spell().into())
        })
    }

    pub fn among(&self, id: u32, hashes: String, columns: JsValue, is_within: bool) -> Job {
        self.derive(id, async move |table| {
            let columns = table.named_or_all(names(&columns)?.as_deref())?;
            table.among(&[Fingerprint::parse(&hashes)?], &columns, is_within).await
        })
    }

    /// What another table needs for `rowChanges`.
    #[wasm_bindgen(js_name = diffHashes)]
    pub fn diff_hashes(&self, id: u32, columns: JsValue, key: JsValue) -> Job {
        self.on_view(id, async move |view| {
            let (columns, key) = (listed(&columns)?, listed(&key)?);
            Ok(view.table().diff_fingerprint_as_other(&columns, &key).await?.spell().into())
        })
    }

    #[wasm_bindgen(js_name = rowChanges)]
    pub fn row_changes(&self, id: u32, hashes: String, columns: JsValue, key: JsValue) -> Job {
        self.on_view(id, async move |view| {
            let other = Fingerprint::parse(&hashes)?;
            drop(hashes);
            let RowChanges { added, removed, changed, before } =
                view.table().row_changes(&other, &listed(&columns)?, &listed(&key)?).await?;
            let lists =
                [("added", added), ("removed", removed), ("changed", changed), ("before", before)];
            Ok(to_js::object(&lists.map(|(name, rows)| (name, to_js::positions(rows)))))
        })
    }

    /// What another table needs for `changedCells`.
    #[wasm_bindgen(js_name = cellHashes)]
    pub fn cell_hashes(&self, id: u32, columns: JsValue) -> Job {
        self.on_view(id, async move |view| {
            Ok(view.table().cell_fingerprint(&listed(&columns)?).await?.spell().into())
        })
    }

    #[wasm_bindgen(js_name = changedCells)]
    pub fn changed_cells(&self, id: u32, hashes: String, columns: JsValue) -> Job {
        self.on_view(id, async move |view| {
            let other = Fingerprint::parse(&hashes)?;
            let cells = view.table().changed_cells(&other, &listed(&columns)?).await?;
            Ok(to_js::list(cells.into_iter().map(to_js::positions)))
        })
    }

    /// Describes each finding's rows as a table, with the rest of it as that table's `finding`.
    pub fn audit(&self, label: JsValue, path: JsValue) -> Job {
        let session = self.clone();
        self.on_file(async move |file| {
            let label = from_js::optional(&label).map(|own| from_js::text(own, "The label"));
            let path = from_js::optional(&path).map(from_js::path).transpose()?;
            let findings = file.audit(label.transpose()?.as_deref(), path.as_ref()).await?;
            let views = findings.iter().map(|finding| finding.rows.clone()).collect();
            let findings = findings.into_iter().map(describe).collect::<Result<Vec<_>>>()?;
            let tables = session.keep_all(views, None).await;
            for (table, finding) in tables.iter().zip(&findings) {
                js_sys::Reflect::set(table, &"finding".into(), finding).unwrap_throw();
            }
            Ok(to_js::list(tables))
        })
    }
}

fn describe(own: AuditFinding) -> Result<JsValue> {
    let source = |LeakSource { path, positions, rows }| {
        to_js::object(&[
            ("path", to_js::path(&path)),
            ("positions", to_js::positions(positions)),
            ("indices", to_js::positions(rows)),
        ])
    };
    let sources = Some(own.sources).filter(|sources| !sources.is_empty());
    Ok(to_js::object(&[
        ("code", own.finding.code.into()),
        ("path", own.finding.path.into()),
        ("message", own.finding.message.into()),
        ("columns", to_js::list(own.columns.into_iter().map(JsValue::from))),
        ("steps", to_js::loose(&Object::List(own.steps))?),
        ("fix", to_js::loose(&Object::List(own.fix))?),
        ("sets", own.sets.map(|sets| to_js::positions(sets.pointers().iter().copied())).into()),
        ("sources", sources.map(|own| to_js::list(own.into_iter().map(source))).into()),
    ]))
}
