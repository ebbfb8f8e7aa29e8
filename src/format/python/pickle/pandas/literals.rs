//! The small values around a frame: its names and zones, and what PyTables pickles into attributes.

use std::rc::Rc;

use crate::array::Object;
use crate::format::python::pickle::heap::{Thing, Value};
use crate::format::python::pickle::nodes::Interpreted;
use crate::format::python::pickle::{Machine, Pickle, malformed};
use crate::source::Source;
use crate::{Result, limits};

/// A small pickle's value. Tuples are lists, a zone is its name, and any other instance is the name
/// of its class in angle brackets.
pub fn unpickled(bytes: Vec<u8>) -> Result<Object> {
    let pickle = whole(bytes)?;
    pickle.within_allowance(|| pickle.literal(pickle.root, 0))
}

pub(super) fn whole(bytes: Vec<u8>) -> Result<Rc<Pickle>> {
    let mut machine = Machine::new(Source::new(bytes));
    while !machine.advance()? {}
    Pickle::new(machine, None)
}

impl Pickle {
    pub(super) fn literal(&self, value: Value, depth: usize) -> Result<Object> {
        limits::nesting(depth)?;
        self.spend(1)?;
        let inner = |&value: &Value| self.literal(value, depth + 1);
        Ok(match self.view_as_is(value)? {
            Interpreted::None => Object::None,
            Interpreted::Number(number) => number,
            Interpreted::Sequence(_, items) => {
                Object::List(items.iter().map(inner).collect::<Result<_>>()?)
            }
            Interpreted::Dict(entries) => {
                let entry = |[key, value]: &[Value; 2]| Ok((self.key(*key, 0)?, inner(value)?));
                Object::Dict(entries.iter().map(entry).collect::<Result<_>>()?)
            }
            Interpreted::Array(node) if node.array()?.form().shape.is_empty() => {
                node.array()?.read_all()?.to_list()?
            }
            Interpreted::Inert => Object::Text(self.zone(value).or_else(|_| self.key(value, 0))?),
            _ => Object::Text(self.key(value, 0)?),
        })
    }

    /// A name such as `Europe/Oslo`, or an offset such as `+01:00`.
    pub(super) fn zone(&self, zone: Value) -> Result<String> {
        let heap = &self.heap;
        let Some((class, args, _)) = heap.call(zone) else {
            return heap.text(zone).map(str::to_owned).ok_or_else(|| malformed("zone"));
        };
        let name = match (class, args) {
            ("pytz._UTC" | "dateutil.tz.tz.tzutc", _) => Some("UTC".to_owned()),
            ("pytz._p", &[name, ..]) => heap.text(name).map(str::to_owned),
            ("", &[name, ..]) if self.is_zoneinfo(zone) => heap.text(name).map(str::to_owned),
            ("dateutil.tz.tz.tzfile", &[_, file]) => {
                heap.text(file).and_then(|file| Some(file.rsplit_once("zoneinfo/")?.1.to_owned()))
            }
            ("pytz.FixedOffset", &[Value::Int(minutes)]) => offset(minutes),
            ("datetime.timezone", &[span, ..]) => match heap.call(span) {
                Some((_, &[Value::Int(days @ -1..=0), Value::Int(seconds), _], _)) => {
                    offset(days * 1440 + seconds / 60)
                }
                _ => None,
            },
            _ => None,
        };
        name.ok_or_else(|| {
            error!(
                Unsupported,
                "This time zone cannot be read. Convert the times with `tz_convert`."
            )
        })
    }

    /// `ZoneInfo` is made by a method, which the pickle first gets from the class.
    fn is_zoneinfo(&self, zone: Value) -> bool {
        let Some(Thing::Instance(call)) = self.heap.thing(zone) else { return false };
        let owner = self.heap.call(call.class).and_then(|method| method.1.first());
        owner.is_some_and(|&owner| self.heap.global(owner).ends_with("ZoneInfo"))
    }
}

fn offset(minutes: i64) -> Option<String> {
    let (sign, size) = (if minutes < 0 { '-' } else { '+' }, minutes.unsigned_abs());
    match size {
        0 => Some("UTC".to_owned()),
        1..1440 => Some(format!("{sign}{:02}:{:02}", size / 60, size % 60)),
        _ => None,
    }
}
