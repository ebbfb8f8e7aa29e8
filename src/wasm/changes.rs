//! The methods of a table that change its values.

use wasm_bindgen::prelude::*;

use super::from_js;
use super::job::Job;
use super::session::Session;

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = withColumns)]
    pub fn with_columns(&self, id: u32, columns: JsValue) -> Job {
        self.derive(id, async move |table| {
            table.with_columns(&from_js::new_columns(&columns)?).await
        })
    }

    pub fn edit(&self, id: u32, index: JsValue, values: JsValue) -> Job {
        self.derive(id, async move |table| {
            ensure!(from_js::optional(&index).is_some(), Argument, "edit needs an index.");
            let positions = from_js::index_in_steps(&index).await?.resolve(table.count())?;
            table.edit(&positions, &from_js::cells(&values)?).await
        })
    }
}
