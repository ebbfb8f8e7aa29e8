//! A changed column as a variable: packed as it was if its values still fit that, and else plain.

use super::decode::CfDecoder;
use super::variables::{FILL, SCALES, Variable};
use crate::array::{Axis, DType, Dense, Number, Object, Offsets, Ragged};
use crate::format::was_one_character;
use crate::layout::changes::{as_dataset, exactly_as};
use crate::tree::{Array, Attributes, Form, Item, Node, Path};
use crate::{Finding, Result};

/// The attributes by which stored numbers stand for others.
const PACKING: [&str; 9] = [
    FILL,
    "missing_value",
    "scale_factor",
    "add_offset",
    "_Unsigned",
    "dtype",
    "valid_range",
    "valid_min",
    "valid_max",
];

/// On a variable: its dimensions once more, in netCDF-4 and in Zarr 2.
const DIMENSIONS: [&str; 2] = ["_Netcdf4Coordinates", "_ARRAY_DIMENSIONS"];

/// How a format ties a variable to its dimensions.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// With references to their datasets.
    Scales,
    Axes,
}

/// `dimensions` has one for each axis of `values`. `None` if no variable can hold those.
pub async fn variable(
    values: &Array,
    dimensions: &[String],
    stored: Option<&Variable>,
    naming: Naming,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    let is_in_place =
        |own: &&Variable| own.dimensions == dimensions && !was_one_character(own.array.form());
    if let Some(own) = stored.filter(is_in_place)
        && let Some(packed) = packed(values, own).await?
    {
        return Ok(Some(own.node.replaced(named(packed, dimensions, naming))));
    }
    let Some((plain, mut own)) = plain(values).await? else { return Ok(None) };
    if naming == Naming::Scales
        && !stored.is_some_and(|own| own.is_coordinate() || is_in_place(&own))
    {
        let each = Offsets::from_sizes(dimensions.iter().map(|_| 1));
        let scales = Ragged::new(each, Dense::from_text(dimensions).into())?;
        own.push((SCALES.to_owned(), Object::Array(scales.into())));
    }
    let plain = named(
        plain.clone().with_form(Form { stored: Default::default(), ..plain.form().clone() }),
        dimensions,
        naming,
    );
    let Some(stored) = stored else { return Ok(Some(Node::from(plain).with_attributes(own))) };
    let dtype = plain.form().dtype().unwrap_or(DType::Str);
    let message = format!(
        "These values do not fit the way in which they were stored, and are plain {dtype}."
    );
    warnings.push(Finding::new("dtype-changed", &stored.node.path, message));

    let was_time = stored.text("units").is_some_and(|units| units.contains(" since "));
    let is_stale = |name: &str| {
        PACKING.contains(&name)
            || own.iter().any(|(new, _)| new == name)
            || was_time && ["units", "calendar"].contains(&name)
            || !is_in_place(&stored) && DIMENSIONS.contains(&name)
    };
    let mut attributes = stored.node.attributes()?;
    attributes.retain(|(name, _)| !is_stale(name));
    let mut node = stored.node.clone().with_attributes([attributes, own].concat());
    node.item = Item::Array(plain);
    Ok(Some(node))
}

fn named(values: Array, dimensions: &[String], naming: Naming) -> Array {
    let axis =
        |own: &String| Axis { name: Some(Path::from(&**own).name().to_owned()), labels: None };
    let axes = dimensions.iter().filter(|_| naming == Naming::Axes).map(axis).collect();
    values.clone().with_form(Form { axes, ..values.form().clone() })
}

/// The numbers that a variable stores for some values, if they all read back as those.
async fn packed(values: &Array, variable: &Variable) -> Result<Option<Array>> {
    let stored = variable.array.form();
    let (Some(dtype), Some(decoder)) = (stored.dtype(), CfDecoder::of(variable)?) else {
        return Ok(as_dataset(values).await?.filter(|own| own.form().content == stored.content));
    };
    if values.form().dtype() != Some(decoder.dtype()) {
        return Ok(None);
    }
    let mut parts = values.forward().parts();
    while let Some(part) = parts.next_dense().await? {
        let again = decoder.decode(decoder.encode(&part)?.cast(dtype)?);
        if !again.is_ok_and(|again| present(&again).eq(present(&part))) {
            return Ok(None);
        }
    }
    let form = Form::dense(dtype, values.form().shape.clone());
    Ok(Some(
        values.map(form, move |part| Ok(decoder.encode(&part.into_dense()?)?.cast(dtype)?.into())),
    ))
}

fn present(values: &Dense) -> impl Iterator<Item = Option<Number>> {
    values.numbers().zip(values.present()).map(|(number, flag)| (flag != 0).then_some(number))
}

/// The values as xarray stores new ones, with the attributes that say how.
async fn plain(values: &Array) -> Result<Option<(Array, Attributes)>> {
    let text = |name: &str, value: &str| (name.to_owned(), Object::from(value));
    let (Some(dtype), dataset) = (values.form().dtype(), as_dataset(values).await?) else {
        return Ok(None);
    };
    Ok(match (dataset, dtype) {
        (Some(flags), DType::Bool) => Some((flags.cast(DType::Int8), vec![text("dtype", "bool")])),
        (Some(times), DType::Datetime(unit)) => super::time::word(unit).map(|unit| {
            let units = text("units", &format!("{unit} since 1970-01-01"));
            (times.cast(DType::Int64), vec![units, text("calendar", "proleptic_gregorian")])
        }),
        (Some(times), DType::Timedelta(unit)) => super::time::word(unit).map(|unit| {
            (
                times.cast(DType::Int64),
                vec![text("units", &unit), text("dtype", &dtype.to_string())],
            )
        }),
        (Some(_), _) if dtype == DType::Bytes || dtype.part() != dtype => None,
        (Some(narrow), _) if dtype.is_float() && dtype.size() < 4 => {
            Some((narrow.cast(DType::Float32), Vec::new()))
        }
        (Some(plain), _) => Some((plain, Vec::new())),
        // xarray reads integers that have missing values as floats in any case.
        (None, _) if dtype.is_integer() => {
            let floats = exactly_as(values, DType::Float64).await?;
            let Some(floats) = floats else { return Ok(None) };
            as_dataset(&floats).await?.map(|floats| (floats, Vec::new()))
        }
        (None, _) => None,
    })
}
