//! Which ragged columns have the same items, now that some may have other sizes than are stored.

use crate::Result;
use crate::array::{Offsets, Rows};
use crate::table::{Column, Derivation, Table};
use crate::tree::{Array, Content};

/// Where the items of a column's chosen rows are, as [`Array::locate_items`] gives it.
type Located = (Offsets, Option<Rows>);

impl Table {
    /// The items of `other`'s chosen rows, if it has one for each of `lead`'s.
    pub(in crate::table) async fn items_beside(
        &self,
        other: &Column,
        lead: &Column,
        (offsets, places): &Located,
    ) -> Result<Option<Array>> {
        if !matches!(other.array.form().content, Content::Ragged(_)) {
            return Ok(None);
        }
        let both = [other, lead].map(|column| column.uncut().0);
        let [own, leads] = both.map(|column| Some(column.unedited().array.groups()?.spans));
        let is_stored_alike = own.zip(leads).is_some_and(|(own, leads)| own.is(&leads));
        if !is_stored_alike && both.iter().all(|column| column.origin != Derivation::Given) {
            return Ok(None);
        }
        if !both.iter().any(|column| column.is_changed()) {
            return self.chosen(other).items_at(offsets, places.as_ref()).map(Some);
        }
        let (own, items) = self.chosen(other).flatten().await?;
        Ok((own == *offsets).then_some(items))
    }

    /// Of some columns with the same items, the first that was stored with these offsets, and the
    /// places of its items if it has any. It tells which of the file's items they are.
    pub(in crate::table) async fn stored_items<'a>(
        &self,
        columns: &[&'a Column],
        offsets: &Offsets,
    ) -> Result<Option<(&'a Column, Option<Rows>)>> {
        for stored in columns.iter().map(|column| column.uncut().0.unedited()) {
            if stored.origin != Derivation::Given
                && matches!(stored.array.form().content, Content::Ragged(_))
                && let (own, places) = self.chosen(stored).locate_items().await?
                && own == *offsets
            {
                return Ok(Some((stored, places)));
            }
        }
        Ok(None)
    }
}
