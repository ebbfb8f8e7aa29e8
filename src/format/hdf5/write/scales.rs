//! Dimension scales, which netCDF-4's dimensions are. A dataset and its scales refer to each other
//! in two attributes, and HDF5 fails on a reference there that leads nowhere.

use super::literal::{Literal, LiteralContent};
use crate::Result;
use crate::array::{DType, Offsets, Ragged, Runs, Values};
use crate::format::hdf5::datatype::Atom;

/// On a dataset: for each axis, its scales.
pub const SCALES: &str = "DIMENSION_LIST";
/// On a scale: a record of each dataset that uses it, and of the axis.
const USERS: &str = "REFERENCE_LIST";
/// On a scale, to say that it is one.
const CLASS: &str = "CLASS";
/// On a netCDF dimension: its number in the file.
const NETCDF_NUMBER: &str = "_Netcdf4Dimid";
/// On a netCDF variable: its dimensions once more, by their numbers.
const NETCDF_DIMENSIONS: &str = "_Netcdf4Coordinates";

type Literals = Vec<(String, Literal)>;
/// Tells of an object's path.
type Filter<'a> = &'a dyn Fn(&[u8]) -> bool;

/// What a dataset has lost.
pub struct Detached {
    /// The path of a scale that is not exported.
    pub scale: String,
    /// Whether the other scales went with it.
    pub is_total: bool,
}

/// Takes from a dataset the scales that are not exported. If that leaves an axis without any, all
/// are taken, since netCDF refuses a variable that has dimensions on only some of its axes.
pub fn keep_scales(attributes: &mut Literals, is_exported: Filter) -> Result<Option<Detached>> {
    let Some(Literal { content: LiteralContent::Values(Values::Ragged(axes)), .. }) =
        find(attributes, SCALES)
    else {
        return Ok(None);
    };
    let scales = paths(axes.items());
    let Some(lost) = scales.iter().find(|path| !is_exported(path)) else { return Ok(None) };
    let scale = String::from_utf8_lossy(lost).into_owned();
    let count = |span| positions(&scales[span], is_exported).count();
    let offsets = Offsets::from_sizes(axes.offsets().spans().map(count));
    let is_total =
        offsets.sizes().zip(axes.offsets().sizes()).any(|(now, was)| now == 0 && was > 0);
    *axes = Ragged::new(offsets, axes.items().take(&positions(&scales, is_exported))?)?;
    if is_total {
        attributes.retain(|(name, _)| name != SCALES && name != NETCDF_DIMENSIONS);
    }
    Ok(Some(Detached { scale, is_total }))
}

/// Takes from a scale the datasets that no longer use it.
pub fn keep_users(attributes: &mut Literals, is_user: Filter) -> Result<()> {
    let Some(Literal { content: LiteralContent::Values(users), shape, .. }) =
        find(attributes, USERS)
    else {
        return Ok(());
    };
    let Values::Record(record) = &*users else { return Ok(()) };
    let datasets = record.fields().first().map_or(Vec::new(), |(_, datasets)| paths(datasets));
    let kept = positions(&datasets, is_user);
    if kept.count() == datasets.len() as u64 {
        return Ok(());
    }
    (*users, *shape) = (users.take(&kept)?, Some(vec![kept.count()]));
    attributes.retain(|(name, _)| name != USERS || kept.count() > 0);
    Ok(())
}

/// The number of the netCDF dimension that a dataset is, if it is one.
pub fn dimension_number(attributes: &Literals) -> Option<i32> {
    let named = |name: &str| attributes.iter().find(|(own, _)| own == name);
    named(CLASS).and_then(|_| integers(&named(NETCDF_NUMBER)?.1)?.first().copied())
}

/// Numbers netCDF's dimensions by their places among those that are `exported`, which are sorted.
/// A file of the classic model cannot be opened if there are gaps.
pub fn renumber(attributes: &mut Literals, exported: &[i32]) {
    attributes.retain_mut(|(name, literal)| {
        let is_numbering = name == NETCDF_NUMBER || name == NETCDF_DIMENSIONS;
        let Some(numbers) = is_numbering.then(|| integers(literal)).flatten() else { return true };
        let place = |number| exported.binary_search(number).map(|at| (at as i32).to_le_bytes());
        let Ok(places) = numbers.iter().map(place).collect::<std::result::Result<Vec<_>, _>>()
        else {
            return false;
        };
        literal.content = LiteralContent::Bytes(places.as_flattened().into());
        true
    });
}

/// The values of an attribute in which netCDF keeps numbers.
fn integers(literal: &Literal) -> Option<Vec<i32>> {
    match (&literal.content, literal.datatype.atom()?) {
        (LiteralContent::Bytes(bytes), Atom::Number { dtype: DType::Int32, big_endian: false }) => {
            Some(bytes.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect())
        }
        _ => None,
    }
}

fn find<'a>(attributes: &'a mut Literals, name: &str) -> Option<&'a mut Literal> {
    let (_, literal) = attributes.iter_mut().find(|(own, _)| own == name)?;
    literal.datatype.has_references().then_some(literal)
}

/// The path in each row, if that is what the values are.
fn paths(values: &Values) -> Vec<&[u8]> {
    match values {
        Values::Dense(dense) if dense.shape().len() == 1 => {
            dense.strings().into_iter().flat_map(|strings| strings.iter()).collect()
        }
        _ => Vec::new(),
    }
}

fn positions(paths: &[&[u8]], is_kept: Filter) -> Runs {
    (0..).zip(paths).filter(|(_, path)| is_kept(path)).map(|(position, _)| position).collect()
}
