//! Resolves an expression's names to a table's columns.

use super::syntax::{Checked, Comparison, Construct, Expression, Function};
use super::typed::{Operation, Reach, Type, Typed};
use super::typing;
use crate::array::{Object, unknown_name};
use crate::table::Table;
use crate::tree::{Array, Content};

/// The typed expression, and the columns that it reads, each once. `numbers` are the rows', if
/// the expression asks for them.
pub fn bind(
    table: &Table,
    numbers: Option<Array>,
    expression: &Expression,
) -> Checked<(Typed, Vec<Array>)> {
    let mut binder = Binder { table, numbers, inputs: Vec::new(), asks_about_items: false };
    let root = binder.whole(expression)?;
    Ok((root, binder.inputs.into_iter().map(|(_, array)| array).collect()))
}

/// A list's items. Anything else has none.
fn items(kind: &Construct) -> &[Expression] {
    if let Construct::List(items) = kind { items } else { &[] }
}

struct Binder<'a> {
    table: &'a Table,
    numbers: Option<Array>,
    inputs: Vec<(String, Array)>,
    /// Whether `isnull` of a ragged column is about each item here, rather than about the row.
    asks_about_items: bool,
}

impl Binder<'_> {
    /// An operand.
    fn bind(&mut self, expression: &Expression) -> Checked<Typed> {
        typing::computable(self.whole(expression)?)
    }

    fn whole(&mut self, expression: &Expression) -> Checked<Typed> {
        match &expression.kind {
            Construct::Literal(value) => {
                Ok(Typed::constant(value.clone(), expression.span.clone()))
            }
            Construct::Name(..) => {
                let (key, array) = self.column(expression)?.expect("a name");
                Ok(self.values(expression, key, array))
            }
            Construct::Call(Function::Row, _) => {
                let numbers = self.numbers.clone().expect("the rows' numbers");
                Ok(self.values(expression, "row".into(), numbers))
            }
            Construct::Call(function, operands) => self.call(expression, *function, operands),
            Construct::List(_) | Construct::Literals(_) => {
                Err(expression.fault(error!(Argument, "A list can only follow in, == or !=.")))
            }
        }
    }

    fn call(
        &mut self,
        call: &Expression,
        function: Function,
        operands: &[Expression],
    ) -> Checked<Typed> {
        let span = call.span.clone();
        if let Some(answer) = self.about_rows(call, function, &operands[0])? {
            return Ok(answer);
        }
        let typed = match (function, &operands[operands.len() - 1].kind) {
            (
                Function::In | Function::Compare(Comparison::Equal | Comparison::Unequal),
                list @ (Construct::List(_) | Construct::Literals(_)),
            ) => {
                let is_wanted = function != Function::Compare(Comparison::Unequal);
                let value = self.bind(&operands[0])?;
                let literals = if let Construct::Literals(all) = list { &all[..] } else { &[] };
                let literals =
                    literals.iter().map(|one| Typed::constant(one.clone(), span.clone()));
                let list = self.bind_all(items(list))?.into_iter().chain(literals);
                let list: Vec<Typed> =
                    list.map(|item| numbered(item, &value)).collect::<Checked<_>>()?;
                typing::among(value, list.into_iter(), is_wanted, span.clone())
            }
            (Function::In | Function::Compare(Comparison::Equal | Comparison::Unequal), _) => {
                let (left, right) = (self.bind(&operands[0])?, self.bind(&operands[1])?);
                let left = numbered(left, &right)?;
                let right = numbered(right, &left)?;
                typing::call(function, vec![left, right], span)
            }
            (Function::Where, _) => {
                let (yes, no) = (self.bind(&operands[1])?, self.bind(&operands[2])?);
                let yes = numbered(yes, &no)?;
                let no = numbered(no, &yes)?;
                let outside = self.asks_about_items;
                self.asks_about_items |= yes.reach.max(no.reach) == Reach::Items;
                let test = self.bind(&operands[0])?;
                self.asks_about_items = outside;
                typing::call(function, vec![test, yes, no], span)
            }
            (Function::Inside, corners) => {
                let point = [self.bind(&operands[0])?, self.bind(&operands[1])?];
                let corners =
                    items(corners).iter().map(|corner| self.bind_all(items(&corner.kind)));
                typing::inside(point, corners.collect::<Checked<_>>()?, span)
            }
            // Within a reduction, it is the items that may be missing.
            (
                Function::Reduce(_),
                Construct::Call(test @ (Function::IsNull | Function::NotNull), of),
            ) => {
                let tested = typing::call(*test, self.bind_all(of)?, span.clone());
                tested.and_then(|tested| typing::call(function, vec![tested], span))
            }
            _ => typing::call(function, self.bind_all(operands)?, span),
        };
        typed.map_err(|error| call.fault(error))
    }

    fn bind_all(&mut self, expressions: &[Expression]) -> Checked<Vec<Typed>> {
        expressions.iter().map(|expression| self.bind(expression)).collect()
    }

    /// How many items a column's rows have and whether the rows are missing, whatever is in them.
    fn about_rows(
        &mut self,
        call: &Expression,
        function: Function,
        operand: &Expression,
    ) -> Checked<Option<Typed>> {
        if !matches!(function, Function::Len | Function::IsNull | Function::NotNull) {
            return Ok(None);
        }
        let Some((key, array)) = self.column(operand)? else { return Ok(None) };
        match (function, &array.form().content) {
            (Function::Len, Content::Ragged(_)) => {
                Ok(Some(self.values(call, format!("len {key}"), array.sizes())))
            }
            (_, Content::Ragged(_))
                if self.asks_about_items && Type::of(array.form()) != Type::Opaque =>
            {
                Ok(None)
            }
            (Function::IsNull | Function::NotNull, Content::Ragged(_) | Content::Record(_)) => {
                let operation = Operation::MissingRows(self.input(key, array));
                let span = call.span.clone();
                let missing = Typed::new(operation, Type::Bool, Reach::Rows, span);
                Ok(Some(if function == Function::IsNull { missing } else { typing::not(missing) }))
            }
            _ => Ok(None),
        }
    }

    /// The column that an expression names, if it is a name, with a key that tells it from others.
    fn column(&self, expression: &Expression) -> Checked<Option<(String, Array)>> {
        let Construct::Name(name, components) = &expression.kind else { return Ok(None) };
        let column = components
            .iter()
            .fold(self.table.resolve(name), |column, component| column?.component(name, component));
        let array = column.map_err(|error| expression.fault(error))?.array;
        match array.fault() {
            Some(error) => Err(expression.fault(error)),
            None => Ok(Some((format!("{name:?}{components:?}"), array))),
        }
    }

    fn values(&mut self, expression: &Expression, key: String, array: Array) -> Typed {
        let form = array.form();
        let (type_, classes) = (Type::of(form), form.classes().cloned());
        let is_single = form.dtype().is_some() && form.width() == 1;
        let reach = if is_single { Reach::Rows } else { Reach::Items };
        let operation = Operation::Input(self.input(key, array));
        Typed { operation, type_, reach, classes, span: expression.span.clone() }
    }

    fn input(&mut self, key: String, array: Array) -> usize {
        self.inputs.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            self.inputs.push((key, array));
            self.inputs.len() - 1
        })
    }
}

/// The name of a class as its number, where it meets a column of classes.
fn numbered(operand: Typed, other: &Typed) -> Checked<Typed> {
    let (Operation::Constant(Object::Text(name)), Some(names)) =
        (&operand.operation, &other.classes)
    else {
        return Ok(operand);
    };
    let mut numbers = (0..).zip(names.iter()).filter(|(_, own)| *own == name && !own.is_empty());
    match (numbers.next(), numbers.next()) {
        (Some((number, _)), None) => Ok(Typed::constant(Object::Int(number), operand.span)),
        (Some((first, _)), Some((second, _))) => Err(operand.fault(error!(
            Argument,
            "The classes {first} and {second} are both called \"{name}\". Compare with a number."
        ))),
        _ => Err(operand.fault(unknown_name("class", name, &mut names.iter().cloned()))),
    }
}
