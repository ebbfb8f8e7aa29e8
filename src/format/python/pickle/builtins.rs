//! Python's own types, which a pickle spells as digits, bytes or calls.

use super::heap::{Heap, Instance, Spelling, Thing, VALUE_BYTES, Value};
use crate::format::python::literal;
use crate::{Result, limits};

impl Heap {
    /// An integer from its little-endian two's complement.
    pub fn add_integer(&mut self, bytes: &[u8]) -> Result<Value> {
        let is_negative = bytes.last().is_some_and(|&byte| byte >= 0x80);
        if bytes.len() <= 8 {
            let mut all = [if is_negative { 0xff } else { 0 }; 8];
            all[..bytes.len()].copy_from_slice(bytes);
            return Ok(Value::Int(i64::from_le_bytes(all)));
        }
        if bytes.len() > limits::INTEGER_BYTES {
            return self.add_global("builtins", &format!("int of {} bytes", bytes.len()));
        }
        // The magnitude in base 10^9, lowest first. A negative one is the complement, plus one.
        let mut limbs = vec![0];
        let digits = bytes.iter().rev().map(|&byte| (256, if is_negative { !byte } else { byte }));
        for (scale, digit) in digits.chain([(1, u8::from(is_negative))]) {
            let mut carry = u64::from(digit);
            for limb in &mut limbs {
                carry += *limb * scale;
                (*limb, carry) = (carry % 1_000_000_000, carry / 1_000_000_000);
            }
            limbs.extend((carry > 0).then_some(carry));
        }
        let sign = if is_negative { "-" } else { "" };
        let mut text = format!("{sign}{}", limbs.pop().unwrap_or(0));
        text.extend(limbs.iter().rev().map(|limb| format!("{limb:09}")));
        Ok(self.add_decimal(&text)?.unwrap_or(Value::None))
    }

    /// An integer from its digits, if that is what they are.
    pub fn add_decimal(&mut self, text: &str) -> Result<Option<Value>> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        Ok(match text.parse() {
            Ok(int) => Some(Value::Int(int)),
            _ if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) => None,
            _ => Some(Value::Digits(self.add_bytes(text.as_bytes())?)),
        })
    }

    /// A class or function, under the one name that all versions of Python and NumPy mean.
    pub fn add_global(&mut self, module: &str, name: &str) -> Result<Value> {
        let module = match module {
            "__builtin__" => "builtins",
            "copy_reg" => "copyreg",
            "numpy._core.multiarray" => "numpy.core.multiarray",
            "numpy._core.numeric" => "numpy.core.numeric",
            "joblib.numpy_pickle" | "sklearn.externals.joblib.numpy_pickle" => bail!(
                Unsupported,
                "joblib wrote this file, and its arrays are not pickled. Save it with `pickle.dump` or `numpy.savez`."
            ),
            other => other,
        };
        ensure!(
            module.len() + name.len() <= limits::NAME_BYTES,
            Limit,
            "A class's name is past the limit of {} bytes.",
            limits::NAME_BYTES
        );
        Ok(Value::Global(self.add_bytes(format!("{module}.{name}").as_bytes())?))
    }

    /// What a call would give if it makes one of Python's containers, and otherwise its record.
    pub fn add_call(&mut self, class: Value, args: Value) -> Result<Value> {
        let (items, entries) = Default::default();
        let mut instance = Instance { class, args, state: Value::None, items, entries };
        let made = match (self.global(class), self.items(args).unwrap_or(&[Value::None])) {
            ("collections.OrderedDict" | "builtins.dict", []) | ("collections.defaultdict", _) => {
                Some(Thing::Dict(Vec::new()))
            }
            ("collections.OrderedDict" | "collections.Counter", &[content]) => {
                self.pairs(content).map(Thing::Dict)
            }
            ("collections.deque", &[content, ..]) => self.copy(content).map(Thing::List),
            ("collections.deque" | "builtins.list", []) => Some(Thing::List(Vec::new())),
            ("builtins.set" | "builtins.frozenset", &[content]) => {
                self.copy(content).map(Thing::Set)
            }
            ("torch.Size", &[content]) => return Ok(content),
            ("builtins.bytes" | "builtins.bytearray", []) => {
                return self.add_string(&[], Spelling::Readable);
            }
            ("builtins.bytearray", &[content]) => return Ok(content),
            // Before protocol 3, bytes are text of one character each.
            ("_codecs.encode" | "builtins.bytearray", &[text, encoding])
                if matches!(self.text(encoding), Some("latin1" | "latin-1")) =>
            {
                match self.text(text).and_then(literal::to_latin1) {
                    Some(bytes) => return self.add_string(&bytes, Spelling::Readable),
                    None => bail!(Corrupt, "The pickle is damaged: its bytes are not Latin-1."),
                }
            }
            // Before protocol 2, this makes an instance of any class.
            ("copyreg._reconstructor", &[class, _, content]) => {
                instance.class = class;
                instance.args = self.add_tuple(&[]);
                match (self.entries(content), self.copy(content)) {
                    (Some(entries), _) => instance.entries = entries.as_flattened().to_vec(),
                    (_, Some(items)) => instance.items = items,
                    _ if content.is_none() => {}
                    _ => instance.args = self.add_tuple(&[content]),
                }
                self.hold(
                    (instance.items.len() + instance.entries.len() + 1) as u64 * VALUE_BYTES,
                )?;
                None
            }
            _ => None,
        };
        if let Some(Thing::List(all) | Thing::Set(all) | Thing::Dict(all)) = &made {
            self.hold(all.len() as u64 * VALUE_BYTES)?;
        }
        self.add(made.unwrap_or_else(|| Thing::Instance(Box::new(instance))))
    }

    fn copy(&self, sequence: Value) -> Option<Vec<Value>> {
        self.items(sequence).map(<[Value]>::to_vec)
    }

    /// The keys and values of a dictionary, or of a list of pairs.
    fn pairs(&self, content: Value) -> Option<Vec<Value>> {
        if let Some(entries) = self.entries(content) {
            return Some(entries.as_flattened().to_vec());
        }
        let pairs = self.items(content)?.iter().filter_map(|&pair| self.items(pair));
        Some(pairs.filter(|pair| pair.len() == 2).flatten().copied().collect())
    }
}
