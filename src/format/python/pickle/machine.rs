//! Runs a pickle's instructions on a heap of plain data.
//!
//! An instruction changes nothing before its last read, so after missing bytes it is simply retried.

use deckle_kernels::text::parse_float;

use super::heap::{Heap, Mapping, Spelling, StringClass, Thing, VALUE_BYTES, Value};
use super::input::Tape;
use super::opcodes::*;
use crate::array::Object;
use crate::format::python::literal;
use crate::source::Source;
use crate::tree::Container;
use crate::{Code, Error, Result, limits};

/// How much of the file one step crosses.
const STEP_BYTES: u64 = 4 << 20;
/// Longer bytes stay in the file.
pub const KEPT_BYTES: u64 = 32 << 10;
/// When the heap's strings have grown to `CROWDED_BYTES`, only these are still kept.
const SHORT_BYTES: u64 = 256;
const CROWDED_BYTES: usize = 256 << 20;
const LINE_END_BYTES: u64 = 4;
/// The first pickle in a file of `torch.save` before version 1.6.
const TORCH_MAGIC: &str = "119547037146038801333356";

pub struct Machine {
    pub input: Tape,
    pub heap: Heap,
    /// The result of each pickle in the file.
    pub roots: Vec<Value>,
    pub has_used_memo: bool,
    memo: Vec<Option<Value>>,
    stack: Vec<Value>,
    marks: Vec<usize>,
    /// How many instructions this pickle has had, which is as far as its memo can count.
    count: u64,
    step_end: u64,
    is_done: bool,
    /// Whether to go on after the first pickle.
    wants_all: bool,
    /// Where the last whole pickle ends.
    end: u64,
    /// Whether the bytes after it may be no pickle, since those before protocol 2 have no signature.
    is_guessing: bool,
}

impl Machine {
    /// For the pickle that a source starts with.
    pub fn new(source: Source) -> Machine {
        Machine {
            input: Tape::new(source),
            heap: Heap::default(),
            roots: Vec::new(),
            has_used_memo: false,
            memo: Vec::new(),
            stack: Vec::new(),
            marks: Vec::new(),
            count: 0,
            step_end: STEP_BYTES,
            is_done: false,
            wants_all: false,
            end: 0,
            is_guessing: false,
        }
    }

    /// For all of a file's pickles, from as many calls of `dump`.
    pub fn for_all(source: Source) -> Machine {
        Machine { wants_all: true, ..Machine::new(source) }
    }

    /// The number of bytes after the last whole pickle.
    pub fn left(&self) -> u64 {
        self.input.source.size() - self.end
    }

    /// Runs for one step, and tells whether the end was reached.
    pub fn advance(&mut self) -> Result<bool> {
        while !self.is_done && self.input.position < self.step_end {
            self.input.instruction = self.input.position;
            if let Err(error) = self.execute() {
                self.input.position = self.input.instruction;
                self.is_done =
                    self.is_guessing && matches!(error.code(), Code::Corrupt | Code::Truncated);
                if !self.is_done {
                    return Err(error);
                }
            }
            self.count += 1;
        }
        self.step_end = self.input.position + STEP_BYTES;
        Ok(self.is_done)
    }

    pub fn is_legacy_torch(&self) -> bool {
        matches!(self.roots[..], [Value::Digits(span), ..] if self.heap.spelt(span) == TORCH_MAGIC)
    }

    fn execute(&mut self) -> Result<()> {
        let opcode = self.input.take(1)?[0];
        let value = match opcode {
            NONE => Value::None,
            NEWTRUE | NEWFALSE => Value::Bool(opcode == NEWTRUE),
            BININT1 => Value::Int(self.input.number(1)? as i64),
            BININT2 => Value::Int(self.input.number(2)? as i64),
            BININT => Value::Int((self.input.number(4)? as i32).into()),
            BINFLOAT => Value::Float(f64::from_bits(self.input.number(8)?.swap_bytes())),
            LONG1 | LONG4 => {
                let len = self.input.number(if opcode == LONG1 { 1 } else { 4 })?;
                self.heap.add_integer(self.input.take(len)?)?
            }
            SHORT_BINUNICODE => self.text(1)?,
            BINUNICODE => self.text(4)?,
            BINUNICODE8 => self.text(8)?,
            SHORT_BINSTRING => self.bytes(1, StringClass::OldStr)?,
            BINSTRING => self.bytes(4, StringClass::OldStr)?,
            SHORT_BINBYTES => self.bytes(1, StringClass::Bytes)?,
            BINBYTES => self.bytes(4, StringClass::Bytes)?,
            BINBYTES8 => self.bytes(8, StringClass::Bytes)?,
            BYTEARRAY8 => self.bytes(8, StringClass::ByteArray)?,
            INT | LONG | FLOAT | STRING | UNICODE | PERSID => {
                let line = literal::from_latin1(self.input.line()?);
                self.spelt_out(opcode, &line)?.ok_or_else(|| self.damaged())?
            }
            GET | BINGET | LONG_BINGET => {
                let key = self.memo_key(opcode)?;
                self.memo.get(key).copied().flatten().ok_or_else(|| self.damaged())?
            }
            DUP => self.top()?,

            EMPTY_LIST => self.heap.add(Thing::Sequence(Container::List, Vec::new()))?,
            EMPTY_DICT => self.heap.add(Thing::Dict(Mapping::Dict, Vec::new()))?,
            EMPTY_SET => self.heap.add(Thing::Sequence(Container::Set, Vec::new()))?,
            EMPTY_TUPLE => self.tuple(self.stack.len()),
            TUPLE1..=TUPLE3 => self.tuple(self.last(usize::from(opcode - TUPLE1) + 1)?),
            TUPLE => self.mark().map(|start| self.tuple(start))?,
            LIST | DICT | FROZENSET => {
                let start = self.mark()?;
                let items = self.stack.split_off(start);
                self.heap.add(match opcode {
                    LIST => Thing::Sequence(Container::List, items),
                    FROZENSET => Thing::Sequence(Container::FrozenSet, items),
                    _ if items.len().is_multiple_of(2) => Thing::Dict(Mapping::Dict, items),
                    _ => return Err(self.damaged()),
                })?
            }

            GLOBAL => self.global()?,
            STACK_GLOBAL => {
                let [module, name] =
                    self.pop()?.map(|part| self.heap.text(part).map(str::to_owned));
                let (module, name) = module.zip(name).ok_or_else(|| self.damaged())?;
                self.heap.add_global(&module, &name)?
            }
            EXT1..=EXT4 => {
                let code = self.input.number(1 << (opcode - EXT1))?;
                self.heap.add_global("extension", &code.to_string())?
            }
            REDUCE | NEWOBJ => {
                self.pop().and_then(|[class, args]| self.heap.add_call(class, args))?
            }
            NEWOBJ_EX => {
                let [class, args, keywords] = self.pop()?;
                let has_keywords = self.heap.entries(keywords).is_some_and(|all| !all.is_empty());
                let args = if has_keywords { self.heap.add_tuple(&[args, keywords]) } else { args };
                self.heap.add_call(class, args)?
            }
            INST => {
                let class = self.global()?;
                let args = self.mark().map(|start| self.tuple(start))?;
                self.heap.add_call(class, args)?
            }
            OBJ => {
                let start = self.mark()?;
                let args = self.tuple(self.stack.len().min(start + 1));
                let class = self.stack.split_off(start).pop().ok_or_else(|| self.damaged())?;
                self.heap.add_call(class, args)?
            }
            BINPERSID => self.pop().and_then(|[name]| self.heap.add(Thing::Persistent(name)))?,
            _ => return self.change(opcode),
        };
        self.heap.hold(VALUE_BYTES)?;
        self.stack.push(value);
        Ok(())
    }

    /// The instructions that make no new value.
    fn change(&mut self, opcode: u8) -> Result<()> {
        match opcode {
            PROTO => {
                let protocol = self.input.number(1)?;
                ensure!(protocol <= 5, Unsupported, "Pickle protocol {protocol} cannot be read.");
            }
            FRAME => _ = self.input.take(8)?,
            READONLY_BUFFER => {}
            MARK => {
                self.heap.hold(VALUE_BYTES)?;
                self.marks.push(self.stack.len());
            }
            POP if self.last(1).is_ok() => _ = self.stack.pop(),
            POP | POP_MARK => self.mark().map(|start| self.stack.truncate(start))?,
            PUT | BINPUT | LONG_BINPUT | MEMOIZE => {
                let key = self.memo_key(opcode)?;
                let more = (key + 1).saturating_sub(self.memo.len());
                self.heap.hold(more as u64 * VALUE_BYTES)?;
                self.memo.resize(self.memo.len() + more, None);
                self.memo[key] = Some(self.top()?);
                self.has_used_memo = true;
            }
            APPEND => self.extend(self.last(1)?, false)?,
            SETITEM => self.extend(self.last(2)?, true)?,
            APPENDS | ADDITEMS | SETITEMS => {
                let start = self.mark()?;
                self.extend(start, opcode == SETITEMS)?;
            }
            BUILD => {
                let [state] = self.pop()?;
                let target = self.top()?;
                if let Value::Thing(number) = target
                    && let Thing::Instance(instance) = &mut self.heap.things[number as usize]
                {
                    instance.state = state;
                } else {
                    self.heap.add_extra(target, state)?;
                }
            }
            STOP => self.stop()?,
            NEXT_BUFFER => bail!(
                Unsupported,
                "This pickle's arrays were kept outside it. Save it again without `buffer_callback`."
            ),
            _ => return Err(self.damaged()),
        }
        Ok(())
    }

    /// Ends one pickle.
    fn stop(&mut self) -> Result<()> {
        let left = self.input.source.size() - self.input.position;
        let next = self.input.peek(LINE_END_BYTES)?;
        // An editor may have ended the last line.
        let is_last = left <= LINE_END_BYTES && next.trim_ascii().is_empty();
        let has_signature = matches!(next, [PROTO, 2..=5, ..]);
        let [root] = self.pop()?;
        self.roots.push(root);
        self.is_guessing = !has_signature;
        self.end = self.input.position + if is_last { left } else { 0 };
        // After torch's five pickles come raw numbers, which may look like anything.
        self.is_done =
            is_last || if self.is_legacy_torch() { self.roots.len() == 5 } else { !self.wants_all };
        (self.memo, self.stack, self.marks, self.count) = Default::default();
        Ok(())
    }

    fn text(&mut self, len_bytes: u64) -> Result<Value> {
        let len = self.input.number(len_bytes)?;
        self.heap.add_string(self.input.take(len)?, StringClass::Str)
    }

    fn bytes(&mut self, len_bytes: u64, class: StringClass) -> Result<Value> {
        let len = self.input.number(len_bytes)?;
        if len <= if self.heap.bytes.len() < CROWDED_BYTES { KEPT_BYTES } else { SHORT_BYTES } {
            return self.heap.add_string(self.input.take(len)?, class);
        }
        let start = str::from_utf8(self.input.peek(SHORT_BYTES)?);
        let is_binary = start.is_err_and(|error| error.error_len().is_some());
        let spelling = Spelling { class, is_utf8: !is_binary };
        self.heap.add(Thing::Stored(self.input.skip(len)?, spelling))
    }

    /// A value of protocol 0, which is a line of text.
    fn spelt_out(&mut self, opcode: u8, line: &str) -> Result<Option<Value>> {
        let string = match opcode {
            INT if line == "00" || line == "01" => return Ok(Some(Value::Bool(line == "01"))),
            INT | LONG => return self.heap.add_decimal(line.strip_suffix('L').unwrap_or(line)),
            FLOAT => return Ok(parse_float(line.as_bytes()).map(Value::Float)),
            PERSID => {
                let name = self.heap.add_string(line.as_bytes(), StringClass::Str)?;
                return self.heap.add(Thing::Persistent(name)).map(Some);
            }
            UNICODE => literal::unescape_raw(line).map(String::into_bytes),
            _ if !line.starts_with(['\'', '"']) => None,
            _ => {
                literal::parse(line).as_ref().and_then(Object::as_text).and_then(literal::to_latin1)
            }
        };
        let class = if opcode == UNICODE { StringClass::Str } else { StringClass::OldStr };
        string.map(|string| self.heap.add_string(&string, class)).transpose()
    }

    fn global(&mut self) -> Result<Value> {
        let module = String::from_utf8_lossy(self.input.line()?).into_owned();
        self.heap.add_global(&module, &String::from_utf8_lossy(self.input.line()?))
    }

    fn memo_key(&mut self, opcode: u8) -> Result<usize> {
        let key = match opcode {
            MEMOIZE => self.memo.len() as u64,
            BINGET | BINPUT => self.input.number(1)?,
            LONG_BINGET | LONG_BINPUT => self.input.number(4)?,
            _ => str::from_utf8(self.input.line()?).unwrap_or("").parse().unwrap_or(u64::MAX),
        };
        let is_plausible = key <= (self.count + 1024).min(limits::PICKLE_BYTES);
        if is_plausible { Ok(key as usize) } else { Err(self.damaged()) }
    }

    /// Moves the stack's values from `start` on into the one below them.
    fn extend(&mut self, start: usize, are_entries: bool) -> Result<()> {
        let (below, added) = self.stack.split_at(start);
        let target = match below.last() {
            Some(&Value::Thing(number)) if !are_entries || added.len().is_multiple_of(2) => {
                &mut self.heap.things[number as usize]
            }
            _ => return Err(self.damaged()),
        };
        match (target, are_entries) {
            (Thing::Sequence(_, all), false) | (Thing::Dict(_, all), true) => all,
            (Thing::Instance(instance), false) => &mut instance.items,
            (Thing::Instance(instance), true) => &mut instance.entries,
            _ => return Err(self.damaged()),
        }
        .extend_from_slice(added);
        self.stack.truncate(start);
        Ok(())
    }

    fn tuple(&mut self, start: usize) -> Value {
        let tuple = self.heap.add_tuple(&self.stack[start..]);
        self.stack.truncate(start);
        tuple
    }

    /// Takes the last mark, and gives where the values above it start.
    fn mark(&mut self) -> Result<usize> {
        self.marks.pop().ok_or_else(|| self.damaged())
    }

    /// Where the last `count` values start. They must be above any mark.
    fn last(&self, count: usize) -> Result<usize> {
        let floor = self.marks.last().copied().unwrap_or(0);
        let start = self.stack.len().checked_sub(count).filter(|&start| start >= floor);
        start.ok_or_else(|| self.damaged())
    }

    fn top(&self) -> Result<Value> {
        Ok(self.stack[self.last(1)?])
    }

    fn pop<const COUNT: usize>(&mut self) -> Result<[Value; COUNT]> {
        let start = self.last(COUNT)?;
        let values = std::array::from_fn(|at| self.stack[start + at]);
        self.stack.truncate(start);
        Ok(values)
    }

    fn damaged(&self) -> Error {
        let at = self.input.instruction;
        error!(Corrupt, "The pickle is damaged at its byte {at}. Copy or download the file again.")
    }
}
