//! Conventions that have no layout here, and the marks by which they can still be named.

use super::encoding::text_attribute;
use super::nodes::{has_all, sifted};
use crate::Result;
use crate::format::Note;
use crate::tree::{Item, Node, Path};

/// How many of the root's children are searched for a mark. The formats put it on all of them.
const SAMPLED: usize = 8;

/// What gives a convention away.
#[derive(Clone, Copy)]
enum Mark {
    /// The group has this attribute.
    Attribute(&'static str),
    /// The group has these paths below it.
    Members(&'static [&'static str]),
    /// It is a pickled class of this package, or an instance of one.
    Package(&'static str),
    /// The group is the root, and one of its first children has this mark.
    Child(&'static Mark),
}

use Mark::{Attribute, Child, Members, Package};

const CONVENTIONS: &[(&str, &[Mark])] = &[
    ("MuData (h5mu)", &[Members(&["mod", "obs", "var"])]),
    ("loom", &[Members(&["matrix", "row_attrs", "col_attrs"])]),
    ("h5Seurat", &[Members(&["assays", "cell.names"])]),
    ("Cell Ranger's molecule info", &[Members(&["barcode_idx", "feature_idx", "umi"])]),
    ("BIOM", &[Members(&["observation/matrix", "sample/matrix"])]),
    ("cooler", &[Members(&["bins", "chroms", "pixels"])]),
    ("NWB", &[Attribute("nwb_version"), Members(&["nwb_version"])]),
    ("NeXus", &[Attribute("NX_class")]),
    ("a pandas HDFStore", &[Attribute("pandas_type")]),
    ("a pickled pandas object", &[Package("pandas.")]),
    ("a pickled SciPy matrix", &[Package("scipy.sparse.")]),
    ("a pickled xarray object", &[Package("xarray.")]),
    ("a sparse torch tensor", &[Package("torch._utils._rebuild_sparse")]),
    ("a quantised torch tensor", &[Package("torch._utils._rebuild_qtensor")]),
    ("a nested torch tensor", &[Package("torch._utils._rebuild_nested")]),
    ("a meta torch tensor", &[Package("torch._utils._rebuild_meta")]),
    ("a jagged or other special torch tensor", &[Package("torch._tensor._rebuild_from_type")]),
    ("a pickled AnnData", &[Package("anndata.")]),
    ("PyTorch Geometric data", &[Package("torch_geometric."), Child(&Package("torch_geometric."))]),
    (
        "a Keras model",
        &[Attribute("keras_version"), Attribute("layer_names"), Members(&["layers", "vars"])],
    ),
    ("MAT 7.3", &[Members(&["#refs#"]), Child(&Attribute("MATLAB_class"))]),
];

/// A group that follows such a convention.
pub struct Foreign {
    pub path: Path,
    pub name: &'static str,
}

impl Foreign {
    /// Tells from names and attributes alone.
    pub fn of(node: &Node) -> Result<Option<Foreign>> {
        if !node.is_group() {
            return Ok(None);
        }
        let mut group = Seen::of(node)?;
        if node.path.segments().is_empty() {
            let first = group.names.iter().take(SAMPLED).map(|name| Seen::of(&node.child(name)?));
            // A damaged child bears no mark, and is a finding of `check`.
            group.children = sifted(first, &mut Vec::new())?;
        }
        let found = CONVENTIONS.iter().find(|(_, marks)| marks.iter().any(|&mark| group.has(mark)));
        Ok(found.map(|(name, _)| Foreign { path: node.path.clone(), name }))
    }

    /// Whether a path is this group's, or lies below it.
    pub fn holds(&self, path: &Path) -> bool {
        path.segments().starts_with(self.path.segments())
    }

    pub fn note(&self) -> Note {
        let message = format!(
            "This is {}, for which deckle has no layout. Its arrays read as they are stored, but \
             its tables are guesses, and an export may not open in its own loader.",
            self.name
        );
        Note::new("unknown-convention", &self.path, message)
    }
}

/// What is read of a node once, for all the marks.
struct Seen {
    node: Node,
    attributes: Vec<String>,
    class: Option<String>,
    names: Vec<String>,
    children: Vec<Seen>,
}

impl Seen {
    fn of(node: &Node) -> Result<Seen> {
        let class = match &node.item {
            Item::Other(what) => what.rsplit(' ').next().map(str::to_owned),
            _ => text_attribute(node, "class"),
        };
        Ok(Seen {
            node: node.clone(),
            attributes: node.attributes()?.into_iter().map(|(name, _)| name).collect(),
            class,
            names: if node.is_group() { node.names()? } else { Vec::new() },
            children: Vec::new(),
        })
    }

    fn has(&self, mark: Mark) -> bool {
        // Names come first, since to open a member of an npz may inflate it.
        let is_listed =
            |path: &&str| self.names.iter().any(|name| path.split('/').next() == Some(name));
        match mark {
            Attribute(name) => self.attributes.iter().any(|own| own == name),
            Members(paths) => paths.iter().all(is_listed) && has_all(&self.node, paths),
            Package(prefix) => self.class.as_ref().is_some_and(|class| class.starts_with(prefix)),
            Child(mark) => self.children.iter().any(|child| child.has(*mark)),
        }
    }
}
