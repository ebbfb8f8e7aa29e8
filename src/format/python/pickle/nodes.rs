//! A pickle's values as nodes.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::Pickle;
use super::heap::{Instance, Spelling, Thing, Value};
use crate::array::{DType, Dense, Object};
use crate::format::python::objects;
use crate::source::task;
use crate::tree::{Container, Group, Item, Node, Origin};
use crate::{Result, limits};

/// What a value means.
pub enum Interpreted<'a> {
    None,
    /// A Python number.
    Number(Object),
    String(Value, Spelling),
    Dict(&'a [[Value; 2]]),
    Sequence(Container, &'a [Value]),
    /// An array of dtype `object`, in C order. With `names`, its items are records.
    Objects {
        shape: Vec<u64>,
        dtype: Value,
        names: Option<&'a [Value]>,
        items: &'a [Value],
    },
    Array(Node),
    Inert,
}

/// Whether a value stood in an object array without axes, which reads as what it holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Wrapping {
    None,
    /// As `numpy.save` wraps whatever is no array. It is no part of the value.
    ByFile,
    Own,
}

impl Pickle {
    /// What a value means, and the value itself, taken out of any object arrays without axes.
    pub(super) fn view(&self, mut value: Value) -> Result<(Value, Interpreted<'_>)> {
        for depth in 0.. {
            limits::nesting(depth)?;
            match self.view_as_is(value)? {
                Interpreted::Objects { shape, items: &[only], .. } if shape.is_empty() => {
                    value = only
                }
                view => return Ok((value, view)),
            }
            self.spend(1)?;
        }
        unreachable!("the depth is limited")
    }

    pub(super) fn view_as_is(&self, value: Value) -> Result<Interpreted<'_>> {
        let heap = &self.heap;
        Ok(match value {
            Value::None => Interpreted::None,
            Value::Bool(flag) => Interpreted::Number(Object::Bool(flag)),
            Value::Int(int) => Interpreted::Number(Object::Int(int.into())),
            Value::Float(float) => Interpreted::Number(Object::Float(float)),
            Value::Digits(span) => {
                self.spend(span.range().len() / 16)?;
                let digits = heap.spelt(span);
                match digits.parse() {
                    Ok(int) => Interpreted::Number(Object::Int(int)),
                    Err(_) => Interpreted::Array(objects::big_integer(digits)?),
                }
            }
            Value::String(_, spelling) => Interpreted::String(value, spelling),
            Value::Global(_) => Interpreted::Inert,
            Value::Tuple(_) => {
                Interpreted::Sequence(Container::Tuple, heap.items(value).unwrap_or_default())
            }
            Value::Thing(number) => match &heap.things[number as usize] {
                Thing::Sequence(container, items) => Interpreted::Sequence(*container, items),
                Thing::Dict(_, entries) => Interpreted::Dict(entries.as_chunks().0),
                Thing::Stored(_, spelling) => Interpreted::String(value, *spelling),
                Thing::Persistent(_) if self.storages.is_none() => Interpreted::Inert,
                Thing::Persistent(_) => Interpreted::Array(self.bare_storage(value)?),
                Thing::Instance(_) => self.view_call(value)?.unwrap_or(Interpreted::Inert),
            },
        })
    }

    fn view_call(&self, value: Value) -> Result<Option<Interpreted<'_>>> {
        let Some((name, args, state)) = self.heap.call(value) else { return Ok(None) };
        if let Some(parts) = self.heap.complex(value) {
            let parts = Dense::from_numbers(&parts);
            let number = Dense::from_bytes(DType::Complex128, Vec::new(), parts.bytes().to_vec())?;
            return Ok(Some(Interpreted::Array(
                Node::from(number).with_origin(Origin::NumpyScalar),
            )));
        }
        match self.numpy(name, args, state)? {
            None => Ok(self.tensor(name, args)?.map(Interpreted::Array)),
            view => Ok(view),
        }
    }

    /// `wrapping` is what it would mean if the value were in an object array without axes.
    pub(super) fn node(self: &Rc<Pickle>, value: Value, wrapping: Wrapping) -> Result<Node> {
        self.within_allowance(|| {
            let (inner, view) = self.view(value)?;
            let is_bare = match (value, inner) {
                (Value::Thing(outer), Value::Thing(inner)) => outer == inner,
                (outer, _) => !matches!(outer, Value::Thing(_)),
            };
            let node = self.unwrapped_node(inner, view)?;
            Ok(self.remembered(node, inner, if is_bare { Wrapping::None } else { wrapping }))
        })
    }

    fn unwrapped_node(self: &Rc<Pickle>, value: Value, view: Interpreted) -> Result<Node> {
        let (container, stacked) = match &view {
            Interpreted::None => return Node::from_object(&Object::None),
            Interpreted::Number(number) => return Node::from_object(number),
            Interpreted::String(..) => return self.string(value),
            Interpreted::Array(node) => return Ok(node.clone()),
            Interpreted::Dict(_) => return Ok(self.group(value)),
            Interpreted::Inert => {
                return self.masked_objects(value).unwrap_or_else(|| Ok(self.inert(value)));
            }
            Interpreted::Sequence(container, items) => {
                (*container, self.sequence(*container, items))
            }
            Interpreted::Objects { shape, dtype, names, items } => {
                let record = names.map(|names| (*dtype, names));
                (Container::Objects(1), self.objects(shape, record, items))
            }
        };
        if stacked.is_ok() || task::is_interrupted() {
            return stacked;
        }
        // Whatever kept the items from being one array, each can still be opened alone.
        let group = self.group(value).with_origin(Origin::Sequence(container, Rc::default()));
        Ok(match view {
            Interpreted::Objects { shape, .. } if shape.len() > 1 => {
                let lens = shape.iter().map(|&len| Object::Int(len.into()));
                group.with_attributes(vec![("shape".to_owned(), Object::List(lens.collect()))])
            }
            _ => group,
        })
    }

    /// A masked array of objects, if they are alike. It has `None` for those that are masked.
    fn masked_objects(self: &Rc<Pickle>, value: Value) -> Option<Result<Node>> {
        let opened = self.unmasked_items(value).transpose()?;
        let stacked = opened.and_then(|(shape, items)| self.objects(&shape, None, &items));
        (stacked.is_ok() || task::is_interrupted()).then_some(stacked)
    }

    fn group(self: &Rc<Pickle>, holder: Value) -> Node {
        let (children, opened) = Default::default();
        Node::new(Item::Group(Rc::new(Members { pickle: self.clone(), holder, children, opened })))
    }

    /// The keys of a dictionary's entries, each with its child's name.
    pub(super) fn named_keys(&self, holder: Value) -> Result<Vec<(String, Value)>> {
        let Children { named, keys, .. } = self.children(holder)?;
        Ok(named.into_iter().map(|(name, _)| name).zip(keys).collect())
    }

    /// A node that shows a class's name, and whatever the pickle would give to it.
    fn inert(self: &Rc<Pickle>, value: Value) -> Node {
        let Some(Thing::Instance(instance)) = self.heap.thing(value) else {
            return Node::new(Item::Other(match self.heap.global(value) {
                "" => "a reference to something outside the pickle".to_owned(),
                name => format!("Python's {name}"),
            }));
        };
        let class = match self.heap.global(instance.class) {
            "" => "an unnamed class",
            name => name,
        };
        let has_content = !instance.state.is_none()
            || self.has_args(instance)
            || instance.items.len() + instance.entries.len() > 0;
        let node = if has_content {
            self.group(value)
        } else {
            Node::new(Item::Other(format!("an instance of {class}")))
        };
        node.with_attributes(vec![("class".to_owned(), class.into())])
    }

    fn has_args(&self, instance: &Instance) -> bool {
        self.heap.items(instance.args).is_none_or(|args| !args.is_empty())
    }

    fn children(&self, holder: Value) -> Result<Children> {
        let mut children = Children::default();
        let mut parts = Vec::new();
        let (items, entries): (&[Value], &[[Value; 2]]) =
            match (self.view_as_is(holder)?, self.heap.thing(holder)) {
                (Interpreted::Dict(entries), _) => (&[], entries),
                (Interpreted::Sequence(_, items) | Interpreted::Objects { items, .. }, _) => {
                    (items, &[])
                }
                (_, Some(Thing::Instance(instance))) => {
                    parts.extend(self.has_args(instance).then_some(("args", instance.args)));
                    match self.heap.entries(instance.state) {
                        Some(attributes) if instance.entries.is_empty() => {
                            (&instance.items, attributes)
                        }
                        _ => {
                            parts.extend(
                                (!instance.state.is_none()).then_some(("state", instance.state)),
                            );
                            (&instance.items, instance.entries.as_chunks().0)
                        }
                    }
                }
                _ => (&[], &[]),
            };
        self.spend(items.len() + entries.len())?;
        for &[key, value] in entries {
            children.add(self.key(key, 0)?, value);
            children.keys.push(key);
        }
        items
            .iter()
            .enumerate()
            .for_each(|(position, &item)| children.add(position.to_string(), item));
        parts.into_iter().for_each(|(name, part)| children.add(name.to_owned(), part));
        Ok(children)
    }

    /// A key's name: text as it is, and anything else much as Python prints it.
    pub(super) fn key(&self, key: Value, depth: usize) -> Result<String> {
        limits::nesting(depth)?;
        let object = match self.view(key)? {
            (_, Interpreted::Sequence(_, items)) => {
                self.spend(items.len())?;
                let names = items.iter().map(|&item| self.key(item, depth + 1));
                return Ok(format!("({})", names.collect::<Result<Vec<_>>>()?.join(", ")));
            }
            (key, Interpreted::String(..)) => {
                let bytes = self.bytes(key)?;
                self.spend(bytes.len() / 16)?;
                Object::Bytes(bytes.into_owned())
            }
            (_, Interpreted::None) => Object::None,
            (_, Interpreted::Number(number)) => number,
            (_, Interpreted::Array(node)) if node.array()?.form().shape.is_empty() => {
                node.array()?.read_all()?.to_list()?
            }
            (key, _) => {
                return Ok(format!(
                    "<{}>",
                    self.heap.call(key).map_or(self.heap.global(key), |call| call.0)
                ));
            }
        };
        Ok(match object {
            Object::Bytes(bytes) => String::from_utf8(bytes)
                .unwrap_or_else(|error| error.as_bytes().escape_ascii().to_string()),
            other => other.printed(),
        })
    }
}

#[derive(Default)]
struct Children {
    named: Vec<(String, Value)>,
    /// Those of the first children, which are a dictionary's entries.
    keys: Vec<Value>,
    positions: HashMap<String, usize>,
}

impl Children {
    /// Unlike keys may have one name, as 1 and "1" do. The later one then gets its position too.
    fn add(&mut self, mut name: String, value: Value) {
        while self.positions.contains_key(&name) {
            name = format!("{name} #{}", self.named.len());
        }
        self.positions.insert(name.clone(), self.named.len());
        self.named.push((name, value));
    }
}

/// What a dictionary, a sequence or an instance holds.
struct Members {
    pickle: Rc<Pickle>,
    holder: Value,
    children: OnceCell<Children>,
    /// Kept, since telling whether a list is an array takes a look at all of it.
    opened: RefCell<HashMap<usize, Node>>,
}

impl Members {
    fn children(&self) -> Result<&Children> {
        if let Some(children) = self.children.get() {
            return Ok(children);
        }
        let children = self.pickle.within_allowance(|| self.pickle.children(self.holder))?;
        Ok(self.children.get_or_init(|| children))
    }
}

impl Group for Members {
    fn names(&self) -> Result<Vec<String>> {
        Ok(self.children()?.named.iter().map(|(name, _)| name.clone()).collect())
    }

    fn child(&self, name: &str) -> Result<Option<Node>> {
        let children = self.children()?;
        let Some(&position) = children.positions.get(name) else { return Ok(None) };
        if let Some(node) = self.opened.borrow().get(&position) {
            return Ok(Some(node.clone()));
        }
        let value = children.named[position].1;
        let node = self.pickle.node(value, Wrapping::Own)?;
        if matches!(value, Value::Thing(_) | Value::Tuple(_)) {
            self.opened.borrow_mut().insert(position, node.clone());
        }
        Ok(Some(node))
    }

    /// An address, since one file may hold several pickles.
    fn identity(&self) -> Option<u64> {
        let heap = &self.pickle.heap;
        match heap.thing(self.holder) {
            Some(thing) => Some(std::ptr::from_ref(thing).addr() as u64),
            None => Some(std::ptr::from_ref(heap.items(self.holder)?.first()?).addr() as u64),
        }
    }
}
