//! Values that are written into a header: an attribute, a fill value or a compact dataset.

use std::rc::Rc;

use super::choice::{Chooser, TypeChoice, Wish, resized};
use super::datatype::has_same_bytes;
use super::heap::Position;
use super::pack::{Packer, Targets};
use super::strings::StringSurvey;
use crate::Result;
use crate::array::{Values, volume};
use crate::format::hdf5::datatype::Datatype;
use crate::format::hdf5::storage::Inline;
use crate::tree::Form;

pub struct Literal {
    pub datatype: Datatype,
    /// `None` for HDF5's null dataspace.
    pub shape: Option<Vec<u64>>,
    pub content: LiteralContent,
}

pub enum LiteralContent {
    /// Elements that hold no address, as the source had them.
    Bytes(Rc<[u8]>),
    Values(Values),
}

impl Literal {
    pub fn null(datatype: &Datatype) -> Literal {
        Literal {
            datatype: resized(datatype),
            shape: None,
            content: LiteralContent::Bytes(Rc::default()),
        }
    }

    /// Also gives a sentence for each change of type. Fails if HDF5 cannot hold the values.
    pub fn of(values: Values, form: &Form, wish: Option<Wish>) -> Result<(Literal, Vec<String>)> {
        let mut survey = StringSurvey::default();
        survey.add(&values);
        let TypeChoice { datatype, shape, changes } =
            Chooser::new(&survey, true).choose(form, wish)?;
        Ok((Literal::typed(values, datatype, shape)?, changes))
    }

    /// Fails unless the values fit the type.
    fn typed(values: Values, datatype: Datatype, shape: Vec<u64>) -> Result<Literal> {
        let literal =
            Literal { datatype, shape: Some(shape), content: LiteralContent::Values(values) };
        literal.bytes(&mut Packer::new(Position::default(), &Targets::default()))?;
        Ok(literal)
    }

    /// One stored element, in the type that its dataset has now.
    pub fn in_type(stored: &Inline, datatype: &Datatype) -> Result<Literal> {
        match &stored.array {
            Some(array) if !has_same_bytes(&stored.datatype, datatype) => {
                Literal::typed(array.read_all()?, datatype.clone(), Vec::new())
            }
            _ => Ok(Literal::copy(stored)),
        }
    }

    /// The stored bytes, which must be self-contained.
    pub fn copy(stored: &Inline) -> Literal {
        let content = LiteralContent::Bytes(stored.bytes.clone());
        Literal { datatype: stored.datatype.clone(), shape: stored.shape.clone(), content }
    }

    pub fn bytes(&self, packer: &mut Packer) -> Result<Vec<u8>> {
        match &self.content {
            LiteralContent::Bytes(bytes) => Ok(bytes.to_vec()),
            LiteralContent::Values(values) => {
                packer.pack(&self.datatype, values, self.shape.as_deref().map_or(0, volume))
            }
        }
    }
}
