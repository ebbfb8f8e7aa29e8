//! Nodes that are pickled as classes and their instances. The names are always deckle's own
//! constants, and never come from a file.

use crate::tree::{Container, Item, Node, Origin, Stored};

/// What the pickle writer finds on such a node.
pub struct Named {
    pub name: &'static str,
    pub usage: Usage,
}

/// What becomes of the name, and of the node's children.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Itself,
    /// It is called with them.
    Call,
    /// The only one is the state of a new instance.
    State,
    /// It is called without arguments, and the result is given them as its entries.
    Entries,
}

pub fn class(name: &'static str) -> Node {
    named(Node::new(Item::Other(format!("Python's {name}"))), name, Usage::Itself)
}

pub fn call(name: &'static str, arguments: Vec<Node>) -> Node {
    named(tuple(arguments), name, Usage::Call)
}

pub fn instance(class: &'static str, state: Node) -> Node {
    named(dict(vec![("state", state)]), class, Usage::State)
}

pub fn filled(class: &'static str, entries: Vec<(String, Node)>) -> Node {
    named(Node::group(entries), class, Usage::Entries)
}

fn named(mut node: Node, name: &'static str, usage: Usage) -> Node {
    node.stored = Stored::new(Named { name, usage });
    node
}

pub fn dict(entries: Vec<(&str, Node)>) -> Node {
    Node::group(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

pub fn list(items: Vec<Node>) -> Node {
    sequence(Container::List, items)
}

pub fn tuple(items: Vec<Node>) -> Node {
    sequence(Container::Tuple, items)
}

fn sequence(container: Container, items: Vec<Node>) -> Node {
    let numbered = items.into_iter().enumerate().map(|(at, item)| (at.to_string(), item));
    Node::group(numbered.collect()).with_origin(Origin::Sequence(container, Origin::Plain.into()))
}
