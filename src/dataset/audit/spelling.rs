//! The words of an audit's findings, and the steps that show and fix them.

use crate::array::Object;
use crate::tree::Path;

/// A message names so many rows or columns.
pub const MOST_NAMED: usize = 5;

/// `1 row`, `2 rows`.
pub fn rows(count: usize) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

/// `a, b and c`, or `a, b, c, d, e and 7 more`.
pub fn some_of(count: usize, items: &mut dyn Iterator<Item = String>) -> String {
    let mut named: Vec<String> = items.take(MOST_NAMED).collect();
    named.extend((count > named.len()).then(|| format!("{} more", count - named.len())));
    match named.split_last() {
        Some((last, before @ [_, ..])) => format!("{} and {last}", before.join(", ")),
        _ => named.concat(),
    }
}

pub fn numbers(rows: &[u64]) -> String {
    some_of(rows.len(), &mut rows.iter().map(u64::to_string))
}

pub fn quoted(names: &[String]) -> String {
    some_of(names.len(), &mut names.iter().map(|name| format!("\"{name}\"")))
}

/// A column, as an expression names it.
pub fn name(column: &str) -> String {
    format!("`{}`", column.replace('`', "``"))
}

pub fn step(op: &str, fields: Vec<(&str, Object)>) -> Object {
    object([vec![("op", op.into())], fields].concat())
}

pub fn on_columns(op: &str, columns: &[String]) -> Object {
    step(op, vec![("columns", texts(columns))])
}

pub fn filter(expression: &str) -> Object {
    step("filter", vec![("expression", expression.into())])
}

pub fn pick(rows: &[u64]) -> Object {
    step("pick", vec![("rows", listed(rows).as_str().into())])
}

/// Unlike positions, numbers in the source stay what they are when other rows have gone.
pub fn without_rows(rows: &[u64]) -> Object {
    filter(&format!("row() not in [{}]", listed(rows)))
}

/// `within` or `without` some tables, each a path and the steps that lead on from it.
pub fn among(op: &str, tables: &[(&Path, Vec<Object>)], columns: &[String]) -> Object {
    let table = |(path, steps): &(&Path, Vec<Object>)| {
        let is_plain = path.segments().iter().all(|name| !name.is_empty() && !name.contains('/'));
        let path = if is_plain { Object::Text(path.to_string()) } else { texts(path.segments()) };
        object(vec![("path", path), ("steps", Object::List(steps.clone()))])
    };
    let tables = Object::List(tables.iter().map(table).collect());
    step(op, vec![("tables", tables), ("columns", texts(columns))])
}

fn listed(rows: &[u64]) -> String {
    rows.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")
}

fn texts(texts: &[String]) -> Object {
    Object::List(texts.iter().cloned().map(Object::Text).collect())
}

fn object(fields: Vec<(&str, Object)>) -> Object {
    Object::Dict(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}
