//! The zip that `torch.save` writes: `<stem>/data.pkl`, and `<stem>/data/<key>` for each storage.

use std::rc::Rc;

use super::pickle::{self, Storages};
use crate::Result;
use crate::source::task::step;
use crate::source::{Store, StoreKind};
use crate::tree::Node;

pub fn recognise(store: &dyn Store) -> bool {
    store.kind() == StoreKind::Zip && stem(store).is_some()
}

/// The folder that holds everything.
fn stem(store: &dyn Store) -> Option<&str> {
    let has_version = |stem: &&str| {
        store.has(&format!("{stem}/version")) || store.has(&format!("{stem}/.data/version"))
    };
    store.keys().into_iter().filter_map(|key| key.strip_suffix("/data.pkl")).find(has_version)
}

pub async fn open(store: Rc<dyn Store>) -> Result<Node> {
    let stem = stem(&*store).unwrap_or_default().to_owned();
    let member = move |name: &str| store.get(&format!("{stem}/{name}"));
    let order =
        step(|| member("byteorder")?.map(|order| order.read_up_to(0, 8)).transpose()).await?;
    let Some(source) = step(|| member("data.pkl")).await? else {
        bail!(Corrupt, "The file lacks its data.pkl.");
    };
    let find = Box::new(move |key: &str| member(&format!("data/{key}")));
    let big_endian = order.is_some_and(|order| order == b"big");
    let storages = Storages { find, big_endian, following_bytes: 0 };
    Ok(pickle::first(source, Some(storages)).await?.0)
}
