//! One open file and its tables, which JavaScript knows by number.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use super::host::HostStore;
use super::job::Job;
use super::{describe, from_js, to_js};
use crate::Result;
use crate::array::{Index, Object, Values};
use crate::dataset::{Dataset, Entry, Start, Target, View};
use crate::layout::Toward;
use crate::source::Store;
use crate::source::task::Pending;
use crate::table::Table;

#[wasm_bindgen]
#[derive(Clone)]
pub struct Session(Rc<State>);

struct State {
    store: Rc<dyn Store>,
    dataset: OnceCell<Dataset>,
    views: RefCell<HashMap<u32, View>>,
    last_id: Cell<u32>,
}

struct Described {
    id: u32,
    view: View,
    description: JsValue,
}

impl Session {
    fn dataset(&self) -> Result<Dataset> {
        self.0.dataset.get().cloned().ok_or_else(|| error!(Closed, "The file is not open."))
    }

    pub(super) fn view(&self, id: u32) -> Result<View> {
        self.0
            .views
            .borrow()
            .get(&id)
            .cloned()
            .ok_or_else(|| error!(Closed, "The table is closed."))
    }

    /// Keeps a view until it is closed, and describes it.
    async fn keep(&self, view: View, before: Option<&View>) -> JsValue {
        self.hold(self.describe(view, before).await)
    }

    /// None is kept before all are described, since the job may be cancelled between.
    pub(super) async fn keep_all(&self, views: Vec<View>, before: Option<&View>) -> Vec<JsValue> {
        let mut described = Vec::new();
        for view in views {
            described.push(self.describe(view, before).await);
        }
        described.into_iter().map(|own| self.hold(own)).collect()
    }

    /// Opens a table that a step names.
    fn start(&self, start: &Start) -> Pending<'static, View> {
        let (file, path, is_inventory) = (self.dataset(), start.path.clone(), start.is_inventory);
        let declaration = to_js::loose(start.declaration.as_ref().unwrap_or(&Object::None));
        Box::pin(async move {
            match is_inventory {
                true => file?.inventory(&path).await,
                false => file?.table(Some(&path), &from_js::declaration(&declaration?)?).await,
            }
        })
    }

    async fn describe(&self, view: View, before: Option<&View>) -> Described {
        let id = self.0.last_id.get() + 1;
        self.0.last_id.set(id);
        Described { id, description: describe::table(id, &view, before).await, view }
    }

    fn hold(&self, Described { id, view, description }: Described) -> JsValue {
        self.0.views.borrow_mut().insert(id, view);
        description
    }

    pub(super) fn on_file(
        &self,
        work: impl AsyncFnOnce(Dataset) -> Result<JsValue> + 'static,
    ) -> Job {
        let dataset = self.dataset();
        Job::new(async {
            let dataset = dataset?;
            let _call = dataset.enter();
            work(dataset).await
        })
    }

    pub(super) fn on_view(
        &self,
        id: u32,
        work: impl AsyncFnOnce(View) -> Result<JsValue> + 'static,
    ) -> Job {
        let view = self.view(id);
        Job::new(async {
            let view = view?;
            let _call = view.table().enter();
            work(view).await
        })
    }

    fn derive_view(&self, id: u32, work: impl AsyncFnOnce(&View) -> Result<View> + 'static) -> Job {
        let session = self.clone();
        self.on_view(id, async move |view| Ok(session.keep(work(&view).await?, Some(&view)).await))
    }

    pub(super) fn derive(
        &self,
        id: u32,
        work: impl AsyncFnOnce(&Table) -> Result<Table> + 'static,
    ) -> Job {
        self.derive_view(id, async move |view| Ok(view.with(work(view.table()).await?)))
    }

    fn relatives(&self, id: u32, toward: Toward) -> Job {
        self.derive_view(id, async move |view| view.relatives(toward).await)
    }
}

fn column(name: &JsValue) -> Result<String> {
    from_js::text(name, "A column's name")
}

fn optional_column(name: &JsValue) -> Result<Option<String>> {
    from_js::optional(name).map(column).transpose()
}

fn indices(axes: &JsValue) -> Result<Vec<Index>> {
    from_js::optional(axes).map_or(Ok(Vec::new()), |axes| {
        from_js::list(axes, "axes")?.iter().map(from_js::index).collect()
    })
}

#[wasm_bindgen]
impl Session {
    /// A session on the host's store, as `src/js/engine/instance.ts` describes them.
    #[wasm_bindgen(constructor)]
    pub fn new(kind: JsValue, keys: &str, find: Function, read: Function) -> Result<Session> {
        Ok(Session(Rc::new(State {
            store: Rc::new(HostStore::new(&kind, keys, find, read)?),
            dataset: OnceCell::new(),
            views: RefCell::default(),
            last_id: Cell::new(0),
        })))
    }

    pub fn open(&self, options: JsValue) -> Job {
        let state = self.0.clone();
        Job::new(async move {
            let dataset =
                Dataset::open_store(state.store.clone(), &from_js::options(&options)?).await?;
            Ok(describe::file(state.dataset.get_or_init(|| dataset)))
        })
    }

    pub fn list(&self, path: JsValue) -> Job {
        self.on_file(async move |file| {
            let mut entries = Array::new();
            let mut add = |batch: Vec<Entry>| entries.extend(batch.iter().map(describe::entry));
            file.list_to(&from_js::path(&path)?, &mut add).await?;
            Ok(entries.into())
        })
    }

    pub fn attributes(&self, path: JsValue) -> Job {
        self.on_file(async move |file| {
            describe::attributes(file.attributes(&from_js::path(&path)?).await?)
        })
    }

    #[wasm_bindgen(js_name = attributeForms)]
    pub fn attribute_forms(&self, path: JsValue) -> Job {
        self.on_file(async move |file| {
            let forms = file.attribute_forms(&from_js::path(&path)?).await?;
            Ok(to_js::list(forms.iter().map(|(name, form)| describe::named(name, form))))
        })
    }

    pub fn read(&self, path: JsValue, index: JsValue, axes: JsValue) -> Job {
        self.on_file(async move |file| {
            let indices = [vec![from_js::index(&index)?], indices(&axes)?].concat();
            let (values, form) = file.read(&from_js::path(&path)?, &indices).await?;
            Ok(to_js::labelled_values(&values, &form))
        })
    }

    pub fn suggest(&self, path: JsValue) -> Job {
        self.on_file(async move |file| {
            Ok(to_js::list(
                file.suggest(&from_js::path(&path)?).await?.iter().map(describe::declaration),
            ))
        })
    }

    pub fn check(&self, values: bool) -> Job {
        self.on_file(async move |file| Ok(to_js::plain(&file.check(values).await?)))
    }

    pub fn table(&self, path: JsValue, declaration: JsValue) -> Job {
        let session = self.clone();
        self.on_file(async move |file| {
            let path = from_js::optional(&path).map(from_js::path).transpose()?;
            let view = file.table(path.as_ref(), &from_js::declaration(&declaration)?).await?;
            Ok(session.keep(view, None).await)
        })
    }

    pub fn inventory(&self, path: JsValue) -> Job {
        let session = self.clone();
        self.on_file(async move |file| {
            Ok(session.keep(file.inventory(&from_js::path(&path)?).await?, None).await)
        })
    }

    #[wasm_bindgen(js_name = withMeaning)]
    pub fn with_meaning(&self, id: u32, name: JsValue, meaning: JsValue) -> Job {
        self.derive_view(id, async move |view| {
            view.with_meaning(&column(&name)?, &from_js::loose(&meaning)?)
        })
    }

    pub fn apply(&self, id: u32, steps: JsValue) -> Job {
        let session = self.clone();
        self.derive_view(id, async move |view| {
            let steps = from_js::list(&steps, "The steps")?.iter().map(from_js::step).collect();
            view.apply(steps, &|start| session.start(start)).await
        })
    }

    pub fn select(&self, id: u32, index: JsValue) -> Job {
        self.derive(id, async move |table| {
            ensure!(from_js::optional(&index).is_some(), Argument, "select needs an index.");
            table.select_in_steps(from_js::index_in_steps(&index).await?).await
        })
    }

    pub fn filter(&self, id: u32, text: JsValue) -> Job {
        self.derive(id, async move |table| table.filter(&from_js::text(&text, "A filter")?).await)
    }

    pub fn sort(&self, id: u32, name: JsValue, descending: bool) -> Job {
        self.derive(id, async move |table| table.sort(&column(&name)?, descending).await)
    }

    pub fn extract(&self, id: u32, names: JsValue) -> Job {
        self.derive(id, async move |table| table.extract(&from_js::texts(&names, "Each name")?))
    }

    #[wasm_bindgen(js_name = groupBy)]
    pub fn group_by(&self, id: u32, name: JsValue) -> Job {
        self.derive(id, async move |table| table.group_by(&column(&name)?).await)
    }

    pub fn items(&self, id: u32, name: JsValue, with_labels: bool) -> Job {
        self.derive(id, async move |table| match with_labels {
            true => table.labelled_items(optional_column(&name)?.as_deref()).await,
            false => table.items(optional_column(&name)?.as_deref()).await,
        })
    }

    pub fn labels(&self, id: u32, name: JsValue) -> Job {
        self.derive_view(id, async move |view| view.labels(&column(&name)?).await)
    }

    #[wasm_bindgen(js_name = keepLabels)]
    pub fn keep_labels(&self, id: u32, name: JsValue, labels: JsValue) -> Job {
        self.derive(id, async move |table| {
            let labels = from_js::list(&labels, "The labels")?;
            let labels = labels.iter().map(from_js::label).collect::<Result<Vec<_>>>()?;
            table.keep_labels(&column(&name)?, &labels)
        })
    }

    pub fn ancestors(&self, id: u32, level: JsValue) -> Job {
        self.on_view(id, async move |view| {
            Ok(to_js::positions(view.ancestors(&from_js::path(&level)?).await?))
        })
    }

    pub fn children(&self, id: u32) -> Job {
        self.relatives(id, Toward::Children)
    }

    pub fn parents(&self, id: u32) -> Job {
        self.relatives(id, Toward::Parents)
    }

    #[wasm_bindgen(js_name = sampleByLabel)]
    pub fn sample_by_label(&self, id: u32, name: JsValue, options: JsValue) -> Job {
        self.derive(id, async move |table| {
            table.sample_by_label(&column(&name)?, &from_js::options(&options)?).await
        })
    }

    pub fn split(&self, id: u32, options: JsValue) -> Job {
        let session = self.clone();
        self.on_view(id, async move |view| {
            let parts = view.table().parts(&from_js::options(&options)?).await?;
            let views = parts.into_iter().map(|part| view.with(part)).collect();
            Ok(to_js::list(session.keep_all(views, Some(&view)).await))
        })
    }

    #[wasm_bindgen(js_name = readColumn)]
    pub fn read_column(&self, id: u32, name: JsValue, axes: JsValue) -> Job {
        self.on_view(id, async move |view| {
            let (values, form) = view.read(&column(&name)?, &indices(&axes)?).await?;
            Ok(to_js::labelled_values(&values, &form))
        })
    }

    /// As record values, which cross to JavaScript much faster than one object for each row.
    pub fn rows(&self, id: u32, start: JsValue, stop: JsValue) -> Job {
        self.on_view(id, async move |view| {
            let records = view.rows(from_js::slice(&start, &stop, &JsValue::NULL)?).await?;
            Ok(to_js::records(records).await)
        })
    }

    /// Each batch is output, as record values.
    pub fn batches(&self, id: u32, columns: JsValue, options: JsValue) -> Job {
        let view = self.view(id);
        Job::writing(async move |out| {
            let mut table = view?.table().clone();
            let _call = table.enter();
            if let Some(names) = from_js::names(&columns)? {
                table = table.extract(&names)?;
            }
            let mut take = |batch: Values| out.hand_over(to_js::values(&batch));
            table.batches(&from_js::options(&options)?, &mut take).await?;
            Ok(JsValue::UNDEFINED)
        })
    }

    pub fn sizes(&self, id: u32, name: JsValue) -> Job {
        self.on_view(id, async move |view| {
            Ok(to_js::positions(view.sizes(optional_column(&name)?.as_deref()).await?))
        })
    }

    pub fn indices(&self, id: u32) -> Job {
        self.on_view(id, async move |view| to_js::rows(&view.table().indices().await?).await)
    }

    pub fn stats(&self, id: u32, name: JsValue) -> Job {
        self.on_view(id, async move |view| {
            describe::stats(&view.table().stats(&column(&name)?).await?)
        })
    }

    /// With the `name` of a target, a folder is given as its files rather than as a zip.
    pub fn export(&self, id: u32, options: JsValue, name: Option<String>) -> Job {
        let view = self.view(id);
        Job::writing(async move |mut out| {
            let files = out.clone();
            let target = Target {
                directory: name.is_some().then_some(&files),
                name: name.unwrap_or_default(),
            };
            let exported = view?.export_to(target, &from_js::options(&options)?, &mut out).await?;
            Ok(to_js::object(&[
                ("format", exported.format.name().into()),
                ("warnings", to_js::plain(&exported.warnings)),
            ]))
        })
    }

    #[wasm_bindgen(js_name = closeTable)]
    pub fn close_table(&self, id: u32) {
        self.0.views.borrow_mut().remove(&id);
    }
}
