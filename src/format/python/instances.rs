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
    /// The same, for an instance that its own state refers to.
    Owner,
    /// It stands for the instance of that kind around it.
    ToOwner,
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

/// An instance whose state is made from a reference to the instance itself.
pub fn owner(name: &'static str, state: impl FnOnce(Node) -> Node) -> Node {
    let itself = named(class(name), name, Usage::ToOwner);
    named(instance(name, state(itself)), name, Usage::Owner)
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
