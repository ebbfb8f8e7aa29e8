//! A ragged result on the very spans of its inputs, so that `items` and exports see them together.

use super::program::Program;
use super::typed::{Operation, Reach, Typed};
use crate::Result;
use crate::array::Offsets;
use crate::budget::Share;
use crate::tree::{Array, Content, Groups};

/// How the items of the result are found without being told their rows.
pub enum SharedItems {
    /// Each follows from the same item of each input.
    Alone,
    /// Each needs its row too, as in `x / max(x)`. The rows are like those of the input `model`.
    ThroughRows { model: usize, offsets: Offsets },
}

fn groups(array: &Array) -> Option<Groups> {
    array.groups().filter(|_| matches!(array.form().content, Content::Ragged(_)))
}

impl SharedItems {
    /// `None` unless all the columns whose items the expression works on share their spans.
    pub async fn of(root: &Typed, inputs: &[Array]) -> Result<Option<SharedItems>> {
        if root.reach != Reach::Items || matches!(root.operation, Operation::Input(_)) {
            return Ok(None);
        }
        let sources = root.sources();
        let model = &inputs[sources[0]];
        let Some(Groups { spans, items }) = groups(model) else { return Ok(None) };
        let is_alike = |input: &Array| {
            groups(input).is_some_and(|own| {
                own.spans.is(&spans) && own.items.form().shape == items.form().shape
            }) && input.selection().runs() == model.selection().runs()
        };
        if !sources.iter().all(|&source| is_alike(&inputs[source])) {
            return Ok(None);
        }
        if root.is_item_by_item() {
            return Ok(Some(SharedItems::Alone));
        }
        if !model.selection().is_all(spans.len()) || spans.len() > Share::Output.bytes() / 8 {
            return Ok(None);
        }
        let (offsets, places) = model.locate_items().await?;
        let are_in_order = places.is_some_and(|places| places.runs().is_all(offsets.items()));
        Ok(are_in_order.then_some(SharedItems::ThroughRows { model: sources[0], offsets }))
    }

    pub fn column(self, program: Program, inputs: Vec<Array>) -> Result<Array> {
        let groups = |input: &Array| groups(input).expect("the input has spans");
        match self {
            SharedItems::Alone => {
                let Groups { spans, items } = groups(&inputs[0]);
                let all_items = inputs.iter().map(|input| groups(input).items).collect();
                let items = program.over(all_items, items.len())?;
                Ok(Array::ragged(&spans, items)?.take(inputs[0].selection()))
            }
            SharedItems::ThroughRows { model, offsets } => {
                let spans = groups(&inputs[model]).spans;
                let rows = program.over(inputs, spans.len())?;
                Array::ragged(&spans, rows.items_at(&offsets, None)?)
            }
        }
    }
}
