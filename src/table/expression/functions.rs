//! The functions' names, and the arguments that each takes.

use std::ops::RangeInclusive;

use super::syntax::{Checked, Construct, Expression, Function, Matching, Reduction, Search};
use crate::Result;
use crate::array::{Object, unknown_name};

struct Signature {
    name: &'static str,
    function: Function,
    count: RangeInclusive<usize>,
    /// The arguments that are given by name, as in `case=False`.
    keywords: &'static [&'static str],
}

const fn takes(count: usize, name: &'static str, function: Function) -> Signature {
    Signature { name, function, count: count..=count, keywords: &[] }
}

const PLAIN: Matching = Matching { is_regex: false, ignores_case: false };
const REGEX: Matching = Matching { is_regex: true, ignores_case: false };

static FUNCTIONS: [Signature; 30] = [
    takes(1, "isnull", Function::IsNull),
    takes(1, "notnull", Function::NotNull),
    takes(1, "isna", Function::IsNull),
    takes(1, "notna", Function::NotNull),
    takes(2, "isin", Function::In),
    takes(3, "where", Function::Where),
    takes(0, "row", Function::Row),
    takes(1, "abs", Function::Abs),
    takes(1, "floor", Function::Floor),
    takes(1, "log", Function::Log),
    takes(1, "sqrt", Function::Sqrt),
    takes(1, "round", Function::Round).or_one_more().with(&["decimals"]),
    takes(3, "inside", Function::Inside),
    takes(1, "lower", Function::Lower),
    takes(1, "upper", Function::Upper),
    takes(1, "strip", Function::Strip).or_one_more(),
    takes(2, "startswith", Function::Search(Search::StartsWith, PLAIN)).with(&["na"]),
    takes(2, "endswith", Function::Search(Search::EndsWith, PLAIN)).with(&["na"]),
    takes(2, "contains", Function::Search(Search::Contains, PLAIN)).with(&["case", "regex", "na"]),
    takes(2, "matches", Function::Search(Search::Contains, REGEX)).with(&["case", "na"]),
    takes(3, "replace", Function::Replace(PLAIN)).with(&["case", "regex"]),
    takes(1, "len", Function::Len),
    takes(1, "min", Function::Reduce(Reduction::Min)),
    takes(1, "max", Function::Reduce(Reduction::Max)),
    takes(1, "mean", Function::Reduce(Reduction::Mean)),
    takes(1, "sum", Function::Reduce(Reduction::Sum)),
    takes(1, "any", Function::Reduce(Reduction::Any)),
    takes(1, "all", Function::Reduce(Reduction::All)),
    takes(1, "argmax", Function::Reduce(Reduction::ArgMax)),
    takes(1, "norm", Function::Reduce(Reduction::Norm)),
];

/// A call whose arguments are being read.
pub struct Call {
    signature: &'static Signature,
    function: Function,
    arguments: Vec<Expression>,
}

impl Signature {
    const fn or_one_more(self) -> Signature {
        Signature { count: *self.count.start()..=*self.count.end() + 1, ..self }
    }

    const fn with(self, keywords: &'static [&'static str]) -> Signature {
        Signature { keywords, ..self }
    }
}

impl Call {
    pub fn of(name: &str) -> Result<Call> {
        let known = FUNCTIONS.iter().find(|known| known.name.eq_ignore_ascii_case(name));
        let mut names = FUNCTIONS.iter().map(|known| known.name.to_owned());
        let signature = known.ok_or_else(|| unknown_name("function", name, &mut names))?;
        Ok(Call { signature, function: signature.function, arguments: Vec::new() })
    }

    /// In other functions, `a = b` is a comparison.
    pub fn has_keywords(&self) -> bool {
        !self.signature.keywords.is_empty()
    }

    pub fn add(&mut self, keyword: Option<&str>, value: Expression) -> Checked<()> {
        let Some(keyword) =
            keyword.filter(|&name| (name, self.function) != ("decimals", Function::Round))
        else {
            self.arguments.push(value);
            return Ok(());
        };
        let Signature { name, keywords, .. } = self.signature;
        let matching = match &mut self.function {
            Function::Search(_, matching) | Function::Replace(matching)
                if keywords.contains(&keyword) =>
            {
                matching
            }
            _ => {
                let known = keywords.join("= and ");
                return Err(value.fault(error!(Argument, "{name} takes {known}=, not {keyword}=.")));
            }
        };
        let Construct::Literal(Object::Bool(is_set)) = value.kind else {
            return Err(value.fault(error!(Argument, "{keyword} must be True or False.")));
        };
        match keyword {
            "regex" => matching.is_regex = is_set,
            "case" => matching.ignores_case = !is_set,
            _ if is_set => {
                let error = error!(Argument, "Missing text never matches. Add: or isnull(...).");
                return Err(value.fault(error));
            }
            _ => {}
        }
        Ok(())
    }

    /// `owner` is what stands before the dot of a method.
    pub fn finish(mut self, owner: Option<Expression>) -> Result<Construct> {
        // pandas' `x.where(test, other)` keeps `x` where the test holds.
        let place = usize::from(self.function == Function::Where).min(self.arguments.len());
        owner.into_iter().for_each(|owner| self.arguments.insert(place, owner));
        let (Signature { name, count, .. }, given) = (self.signature, self.arguments.len());
        let wanted = match (count.start(), count.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} or {most}"),
        };
        ensure!(count.contains(&given), Syntax, "{name} takes {wanted} argument(s), not {given}.");
        Ok(Construct::Call(self.function, self.arguments))
    }
}
