//! The Arrow type that each column is written as: the one that it was stored as, as far as that
//! still fits, and otherwise the plainest one that holds it.

use arrow_schema::{DataType, Field, Fields, TimeUnit as Unit};

use super::encoder::Encoder;
use super::refusal::refused;
use super::trial;
use crate::array::{DType, TimeUnit};
use crate::format::arrow::stand_in::stand_in;
use crate::format::arrow::stored::StoredField;
use crate::format::arrow::{annotation, types};
use crate::tree::{Array, Content, Form, LogicalType, Path};
use crate::{Finding, Result};

/// Chooses how one column is stored.
pub struct ColumnPlan<'a> {
    is_parquet: bool,
    is_source_format: bool,
    /// Whether a dictionary keeps an index of under 32 bits.
    allows_narrow_index: bool,
    has_narrow_index: bool,
    /// Whether items and fields may be missing where the stored type allowed none to be.
    may_have_gaps: bool,
    path: &'a Path,
    warnings: &'a mut Vec<Finding>,
}

/// How each element of a field is written, whatever axes they lie along.
struct Element {
    data_type: DataType,
    children: Vec<Encoder>,
    /// Whether it is the stored type, or that type with a finer unit.
    is_as_stored: bool,
}

impl<'a> ColumnPlan<'a> {
    pub fn new(
        is_parquet: bool,
        is_source_format: bool,
        path: &'a Path,
        warnings: &'a mut Vec<Finding>,
    ) -> ColumnPlan<'a> {
        ColumnPlan {
            is_parquet,
            is_source_format,
            allows_narrow_index: true,
            has_narrow_index: false,
            may_have_gaps: false,
            path,
            warnings,
        }
    }

    /// A column that `is_intact` is one of the source's, and has its missing values unless it is changed.
    pub async fn column(
        &mut self,
        name: &str,
        column: &Array,
        mut is_intact: bool,
    ) -> Result<Encoder> {
        let mut form = column.form().inside(1);
        let has_stored_type =
            form.nested().iter().any(|own| own.stored.get::<StoredField>().is_some());
        if column.is_changed() && has_stored_type && !self.fits(column, &form, is_intact).await? {
            (self.may_have_gaps, is_intact) = (true, false);
            if !self.fits(column, &form, false).await? {
                self.warn(
                    "The changed values do not fit the type that the column was stored as.".into(),
                );
                form = unstored(&form);
            }
        }
        let mut encoder = self.field(name, &form, is_intact)?;
        if !self.has_narrow_index {
            return Ok(encoder);
        }
        // Each part of the source may have categories of its own, and together they may be too many.
        // The schema is written first, so that has to be found out now.
        let mut parts = column.forward().parts();
        while let Some(part) = parts.next().await? {
            if encoder.encode(part).is_err() {
                self.warn("The parts of the source have too many categories between them for the type of their codes, which is now int32.".into());
                self.allows_narrow_index = false;
                return self.field(name, &form, is_intact);
            }
        }
        Ok(encoder)
    }

    async fn fits(&self, column: &Array, form: &Form, is_intact: bool) -> Result<bool> {
        let mut trial =
            ColumnPlan { allows_narrow_index: false, warnings: &mut Vec::new(), ..*self };
        let encoder = trial.field("", form, is_intact)?;
        trial::fits(column, encoder).await
    }

    fn field(&mut self, name: &str, form: &Form, is_intact: bool) -> Result<Encoder> {
        let stored = form.stored.get::<StoredField>();
        let lens = axis_lens(form);
        // The stored field, and the one inside each of the fixed-size lists that read as axes.
        let mut layers = Vec::from_iter(stored.map(|stored| &stored.field));
        let mut stored_lens = Vec::new();
        while let (Content::Dense(_), Some(layer)) = (&form.content, layers.last())
            && let DataType::FixedSizeList(item, len) = layer.data_type()
        {
            stored_lens.push(*len as u64);
            layers.push(item);
        }
        let element = self.element(form, layers.last().copied())?;
        let has_stored_axes = element.is_as_stored && lens == stored_lens;
        let is_logical_type_kept = match &form.logical_type {
            Some(LogicalType::Zoned(_)) => true,
            Some(LogicalType::Ordered) => matches!(form.content, Content::Categorical(_)),
            Some(LogicalType::Extension) => has_stored_axes,
            _ => element.is_as_stored,
        };
        if let Some(logical_type) = form.logical_type.as_ref().filter(|_| !is_logical_type_kept) {
            self.warn(logical_type.loss().to_owned());
        }

        let mut layers = layers.into_iter().rev().filter(|_| has_stored_axes);
        let mut next_field = |data_type| match layers.next() {
            Some(layer) => layer
                .clone()
                .with_data_type(data_type)
                .with_nullable(layer.is_nullable() || !is_intact),
            None => Field::new_list_field(data_type, true),
        };
        let mut field = next_field(element.data_type);
        if form.logical_type == Some(LogicalType::Ordered) {
            field = field.with_dict_is_ordered(true);
        }
        for &len in lens.iter().rev() {
            ensure!(
                len > 0 || !self.is_parquet,
                Unsupported,
                "Parquet cannot hold an axis of length 0. Use Arrow."
            );
            field =
                next_field(DataType::FixedSizeList(field.into(), len.try_into().map_err(refused)?));
        }
        let has_stand_in = matches!(form.content, Content::Dense(dtype) if stand_in(dtype, self.is_parquet) != dtype);
        let field = annotation::attach(field.with_name(name), form, has_stand_in);
        let has_hollow_lists =
            stored.filter(|_| has_stored_axes).map(|stored| stored.has_hollow_lists.clone());
        Ok(Encoder::new(field, element.children, lens.len(), has_hollow_lists))
    }

    fn element(&mut self, form: &Form, stored: Option<&Field>) -> Result<Element> {
        let stored = stored.map(Field::data_type);
        let list = |dtype| Form::new(vec![], Content::Ragged(Form::dense(dtype, vec![]).into()));
        match &form.content {
            &Content::Dense(dtype) => Ok(self.plain(dtype, form.logical_type.as_ref(), stored)),
            &Content::Categorical(dtype) => self.dictionary(dtype, stored),
            Content::Ragged(item) => self.list(item, stored),
            &Content::Sparse(dtype) => self.record(
                &[("indices".into(), list(DType::UInt32)), ("data".into(), list(dtype))],
                None,
            ),
            Content::Record(fields) => self.record(fields, stored),
        }
    }

    fn plain(
        &mut self,
        dtype: DType,
        logical_type: Option<&LogicalType>,
        stored: Option<&DataType>,
    ) -> Element {
        use DataType::*;
        let written = stand_in(dtype, self.is_parquet);
        if written != dtype {
            let written = match dtype.kind() {
                'c' => format!("lists of two {written}"),
                _ if written == DType::Int64 => "counts of their unit".to_owned(),
                _ => written.to_string(),
            };
            self.warn(format!("{dtype} values are written as {written}."));
        }
        let reads_as = |stored: &DataType, dtype| types::dtype(stored) == Ok(dtype);
        let as_stored = stored.and_then(|stored| match stored {
            Timestamp(_, zone) if reads_as(stored, dtype) => {
                Some(plainest(written, zone.as_deref()))
            }
            _ if !reads_as(stored, written) => None,
            _ if !self.is_parquet => Some(stored.clone()),
            Time32(Unit::Second) => {
                self.warn("Times of day in seconds are written in milliseconds.".into());
                Some(Time32(Unit::Millisecond))
            }
            FixedSizeBinary(0) => None,
            _ => {
                let is_odd = |(precision, scale): (u8, i8)| {
                    !(0..=i16::from(precision)).contains(&scale.into())
                };
                (!types::decimal_digits(stored).is_some_and(is_odd)).then(|| stored.clone())
            }
        });
        let zone =
            if let Some(LogicalType::Zoned(zone)) = logical_type { Some(&**zone) } else { None };
        Element {
            is_as_stored: as_stored.is_some(),
            data_type: as_stored.unwrap_or_else(|| plainest(written, zone)),
            children: Vec::new(),
        }
    }

    fn dictionary(&mut self, dtype: DType, stored: Option<&DataType>) -> Result<Element> {
        let (mut index, stored_values) = match stored {
            Some(DataType::Dictionary(index, values)) => (index.as_ref(), Some(values.as_ref())),
            _ => (&DataType::Int32, None),
        };
        if index.primitive_width() < Some(4) {
            self.has_narrow_index = self.allows_narrow_index;
            index = if self.allows_narrow_index { index } else { &DataType::Int32 };
        }
        let values = self.plain(dtype, None, stored_values);
        if self.is_parquet && !self.is_source_format && !types::is_string(&values.data_type) {
            self.warn(format!(
                "Parquet has categories only of text, so pyarrow will read plain {dtype}."
            ));
        }
        ensure!(dtype.kind() != 'c', Unsupported, "Categories cannot be complex numbers.");
        Ok(Element {
            data_type: DataType::Dictionary(index.clone().into(), values.data_type.into()),
            children: Vec::new(),
            is_as_stored: values.is_as_stored,
        })
    }

    fn list(&mut self, item: &Form, stored: Option<&DataType>) -> Result<Element> {
        use DataType::*;
        let stored_item = match stored {
            Some(Struct(_)) | None => None,
            Some(Map(entries, _)) if !are_map_entries(entries) => None,
            Some(list) => types::inner(list).first().copied(),
        };
        let name = stored_item.map_or(Field::LIST_FIELD_DEFAULT_NAME, |item| item.name());
        // A map's entries and keys are never missing.
        let has_gaps = self.may_have_gaps;
        self.may_have_gaps &= !matches!(stored, Some(Map(..)));
        let encoder = self.field(name, item, stored_item.is_some() && !self.may_have_gaps)?;
        self.may_have_gaps = has_gaps;
        let item = encoder.field.clone().into();
        let data_type = match stored {
            Some(LargeList(_)) => LargeList(item),
            Some(ListView(_)) => ListView(item),
            Some(LargeListView(_)) => LargeListView(item),
            Some(&FixedSizeList(_, len)) if len > 0 || !self.is_parquet => FixedSizeList(item, len),
            Some(&Map(_, is_sorted)) if stored_item.is_some() => Map(item, is_sorted),
            _ => List(item),
        };
        Ok(Element { data_type, children: vec![encoder], is_as_stored: stored_item.is_some() })
    }

    fn record(&mut self, fields: &[(String, Form)], stored: Option<&DataType>) -> Result<Element> {
        ensure!(
            !fields.is_empty() || !self.is_parquet,
            Unsupported,
            "Parquet cannot hold a record without fields. Use Arrow."
        );
        let is_as_stored =
            matches!(stored, Some(DataType::Struct(own)) if own.len() == fields.len());
        let is_intact = is_as_stored && !self.may_have_gaps;
        let children = fields.iter().map(|(name, form)| self.field(name, form, is_intact));
        let children = children.collect::<Result<Vec<_>>>()?;
        let data_type =
            DataType::Struct(children.iter().map(|child| child.field.clone()).collect());
        Ok(Element { data_type, children, is_as_stored })
    }

    /// Warns once of a change, however many of the column's fields it concerns.
    fn warn(&mut self, message: String) {
        let finding = Finding::new("dtype-changed", self.path, message);
        let mut own = self.warnings.iter().rev().take_while(|earlier| earlier.path == finding.path);
        if !own.any(|earlier| *earlier == finding) {
            self.warnings.push(finding);
        }
    }
}

fn unstored(form: &Form) -> Form {
    Form { stored: Default::default(), ..form.with_inner(&mut |_, inner| unstored(inner)) }
}

/// Some writers, such as Presto, let a map's keys be missing, which Arrow forbids.
fn are_map_entries(entries: &Field) -> bool {
    let has_key = |pair: &Fields| pair.len() == 2 && !pair[0].is_nullable();
    !entries.is_nullable() && matches!(entries.data_type(), DataType::Struct(pair) if has_key(pair))
}

/// The axes that are written as fixed-size lists. A complex number's two parts are one more.
fn axis_lens(form: &Form) -> Vec<u64> {
    match form.content {
        Content::Sparse(_) => Vec::new(),
        Content::Dense(dtype) if dtype.kind() == 'c' => [&form.shape[..], &[2]].concat(),
        _ => form.shape.clone(),
    }
}

/// Arrow's type for a dtype that needs no stand-in.
fn plainest(dtype: DType, zone: Option<&str>) -> DataType {
    use DataType::*;
    let unit = |unit| match unit {
        TimeUnit::Nano => Unit::Nanosecond,
        TimeUnit::Micro => Unit::Microsecond,
        TimeUnit::Milli => Unit::Millisecond,
        _ => Unit::Second,
    };
    let others = [
        Boolean, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Float16, Float32,
        Float64, Utf8,
    ];
    match dtype {
        DType::Datetime(TimeUnit::Day) => Date32,
        DType::Datetime(own) => Timestamp(unit(own), zone.map(Into::into)),
        DType::Timedelta(own) => Duration(unit(own)),
        _ => others.into_iter().find(|other| types::dtype(other) == Ok(dtype)).unwrap_or(Binary),
    }
}
