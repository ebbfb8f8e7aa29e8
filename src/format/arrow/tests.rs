use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::write::write;
use crate::array::{
    Axis, Categorical, Dense, Label, Offsets, Ragged, Record, Rows, Sparse, Strings, Values,
};
use crate::array::{DType, Runs};
use crate::format::testing::{root_of, serve};
use crate::format::{Format, Sink};
use crate::source::Source;
use crate::source::task::block_on;
use crate::tree::{Array, Form};
use crate::{Code, Result};

const FORMATS: [Format; 2] = [Format::Parquet, Format::Arrow];

fn file_of(format: Format, records: &Array) -> Vec<u8> {
    let mut out = Vec::new();
    let mut sink = Sink::new(&mut out);
    block_on(write(format, &records.clone().into(), &mut sink)).unwrap();
    out
}

async fn records_of(source: Source) -> Result<Array> {
    root_of(source).await?.array()
}

/// Three rows of every kind of column.
fn assortment() -> Result<Array> {
    let gap = || Some(vec![1, 0, 1]);
    let typed = |dtype: &str| Dense::from_numbers(&[1i64, 0, -3]).cast(dtype.parse()?);
    let counts =
        |dtype: &str| Dense::from_bytes(dtype.parse()?, vec![3], typed("int64")?.bytes().to_vec());
    let text = || Dense::from_text(&["é", "", "x"]);
    let matrix = Dense::from_numbers(&[1f32, 0., 0., 0., 5., 6.]).reshape(vec![3, 2])?;
    let lists = |items: Values| Ragged::new(Offsets::from_sizes([1, 0, 2]), items);
    let coded =
        |categories: Dense| Categorical::new(&Dense::from_numbers(&[0, -1, 2]), categories.into());
    let point = Record::new(
        vec![3],
        vec![("at".into(), matrix.clone().into()), ("name".into(), text().into())],
    )?;

    let mut fields: Vec<(&str, Values)> = vec![
        ("text", text().with_valid(Some(vec![1, 1, 0]))?.into()),
        (
            "bytes",
            Dense::from_binary([&b"\xff"[..], b"", b"a"].into_iter().collect::<Strings>()).into(),
        ),
        (
            "complex",
            Dense::from_bytes(DType::Complex64, vec![3], matrix.bytes().to_vec())?
                .with_valid(gap())?
                .into(),
        ),
        ("lists", lists(lists(text().into())?.into())?.with_valid(gap())?.into()),
        ("points", lists(point.clone().into())?.into()),
        ("point", point.with_valid(gap())?.into()),
        ("sparse", Sparse::from_dense(&matrix)?.into()),
        ("label", coded(text())?.into()),
        ("labels", lists(coded(typed("int16")?)?.into())?.into()),
        (
            "flag",
            Categorical::new(
                &Dense::from_numbers(&[0, -1, 1]),
                typed("bool")?.take(&(0..2).into())?.into(),
            )?
            .into(),
        ),
    ];
    for dtype in ["bool", "int8", "uint16", "uint32", "uint64", "float16", "bfloat16", "float64"] {
        fields.push((dtype, typed(dtype)?.with_valid(gap())?.into()));
    }
    for dtype in
        ["datetime64[ns]", "datetime64[s]", "datetime64[W]", "datetime64[M]", "timedelta64[h]"]
    {
        fields.push((dtype, counts(dtype)?.into()));
    }
    let labels = Some([Label::Int(1), "1".into()].into_iter().collect());
    let labelled = Array::from(matrix)
        .with_axes(vec![Axis::default(), Axis { name: Some("dof".into()), labels }])?;
    let fields = fields.into_iter().map(|(name, values)| (name.to_owned(), values.into()));
    Ok(Array::record(3, fields.chain([("matrix".to_owned(), labelled)]).collect()))
}

#[test]
fn every_kind_of_column_comes_back() {
    let all = assortment().unwrap();
    let repeated = all.take(&(0..600).map(|row| row * row % 7 % 3).collect::<Vec<_>>().into());
    for (format, records) in
        FORMATS.into_iter().flat_map(|format| [(format, &all), (format, &repeated)])
    {
        let file = file_of(format, records);
        for rows in [
            Rows::all(records.len()),
            Rows::all(0),
            Rows::stride(records.len() - 1, -2, records.len() / 2),
        ] {
            let (form, values) = serve(&file, async |source| {
                let chosen = records_of(source).await?.take(&rows);
                Ok((chosen.form().clone(), chosen.load().await?))
            })
            .unwrap();
            let expected = records.take(&rows);
            assert_eq!(form, *expected.form());
            assert_eq!(values.to_list(), expected.read_all().unwrap().to_list(), "{format:?}");
        }
    }
}

#[test]
fn categories_may_differ_from_part_to_part() {
    let rows = 600_000;
    let name = |row: u64| (row / 100_000).to_string();
    let form = Form::new(vec![rows], crate::tree::Content::Categorical(DType::Str));
    let labels = Array::new(form, move |rows: &Runs| {
        let first = rows.ranges()[0].start / 100_000;
        let codes: Vec<u64> = rows.positions().map(|row| row / 100_000 - first).collect();
        let names: Vec<String> =
            (first..=(rows.end() - 1) / 100_000).map(|at| at.to_string()).collect();
        Ok(Categorical::new(&Dense::from_numbers(&codes), Dense::from_text(&names).into())?.into())
    });
    let (records, some) =
        (Array::record(rows, vec![("label".into(), labels)]), Rows::stride(0, 99_999, 7));
    for format in FORMATS {
        let read = serve(&file_of(format, &records), async |source| {
            records_of(source).await?.field(0).take(&some).load_dense().await?.to_text()
        });
        assert_eq!(read.unwrap(), some.iter().map(name).collect::<Vec<_>>());
    }
}

#[test]
fn damage_gives_values_or_an_error() {
    let mut random = Pcg32::seed_from_u64(1);
    for format in FORMATS {
        let file = file_of(format, &assortment().unwrap());
        let mut refused = 0;
        for _ in 0..500 {
            let mut damaged = file.clone();
            damaged[random.next_u32() as usize % file.len()] = random.next_u32() as u8;
            let read = block_on(async { records_of(Source::new(damaged)).await?.load().await });
            refused += usize::from(read.is_err());
        }
        assert!(refused > 50, "only {refused} damaged {format:?} files were refused");
        let cut = block_on(records_of(Source::new(file[..file.len() - 20].to_vec())));
        assert_eq!(cut.err().map(|error| error.code()), Some(Code::Truncated));
    }
}
