//! A pickled list of tuples of unlike things, such as `(x, y)` pairs: a row for each tuple.

use std::rc::Rc;

use super::Layout;
use super::guess::PARTS;
use super::records::LoneArray;
use crate::Result;
use crate::format::python::pickle::Original;
use crate::tree::{Content, Form, Node};

pub fn recognise(root: &Node, list: &Node) -> Result<Option<Rc<dyn Layout>>> {
    let Some(original) = Original::of(list).filter(|_| list.is_group()) else { return Ok(None) };
    let Some(node) = original.tuples_as_records(list, column_name)? else { return Ok(None) };
    let array = node.array()?;
    // A few tuples of nothing but arrays are more likely splits, each with its own rows.
    let is_scalar = |(_, form): &(String, Form)| {
        form.shape.is_empty() && matches!(form.content, Content::Dense(_))
    };
    if array.len() <= PARTS as u64 && !array.form().fields().iter().any(is_scalar) {
        return Ok(None);
    }
    Ok(Some(Rc::new(LoneArray { root: root.clone(), node, array })))
}

fn column_name(position: usize, width: usize) -> String {
    match (position, width) {
        (0, 2) => "x".to_owned(),
        (1, 2) => "y".to_owned(),
        _ => position.to_string(),
    }
}
