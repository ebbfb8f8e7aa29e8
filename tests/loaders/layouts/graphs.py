"""Datasets of graphs, as PyTorch Geometric saves and loads them."""

import warnings

import torch
from cases import main
from torch_geometric.data import Data, HeteroData, InMemoryDataset

warnings.simplefilter("ignore")
torch.manual_seed(7)
NODES = [3, 1, 6, 2, 4, 5]
SELECTIONS = [{"rows": [4, 0, 4, 1]}, {"rows": [2]}, {"rows": list(range(6))}]


def edges(nodes, rows=2):
    return torch.randint(nodes, (rows, 2 * nodes - 2))


def molecule(nodes):
    return Data(
        x=torch.rand(nodes, 4),
        edge_index=edges(nodes),
        edge_attr=torch.rand(2 * nodes - 2, 2),
        y=torch.rand(1, 3),
        pos=torch.rand(nodes, 3),
        face=edges(nodes, 3),
        smiles="C" * nodes,
    )


def social(nodes):
    return Data(edge_index=edges(nodes), y=torch.tensor([nodes % 2]), num_nodes=nodes + 2)


def papers(nodes):
    graph = HeteroData(y=torch.tensor([nodes]))
    graph["paper"].x, graph["author"].x = torch.rand(nodes, 2), torch.rand(nodes + 1, 3)
    graph["author", "writes", "paper"].edge_index = edges(nodes)
    return graph


def load(path):
    dataset = InMemoryDataset()
    dataset.load(str(path))
    assert all(store._parent() is dataset._data for store in dataset._data.stores)
    return list(dataset)


def cells(graph):
    row = {}
    for store in graph.stores:
        kind = f"({', '.join(store._key)})" if isinstance(store._key, tuple) else store._key
        for key, value in store.items():
            if torch.is_tensor(value):
                value = (value.T if key in ("edge_index", "face") else value).tolist()
            row[f"{kind}/{key}" if kind else key] = value
    row.pop("_num_nodes", None)
    return row


def write(folder):
    for stem, make, keep in [
        ("molecules", molecule, ["x", "edge_index"]),
        ("social", social, ["edge_index", "num_nodes"]),
        ("papers", papers, None),
    ]:
        graphs = [make(nodes) for nodes in NODES]
        InMemoryDataset.save(graphs, str(folder / f"{stem}.pt"))
        names = [f"{stem}.pt"]
        if keep:
            names.append(f"{stem}-old.pt")
            torch.save(InMemoryDataset.collate(graphs), folder / names[1])
        for name in names:
            loaded = load(folder / name)
            rows = list(map(cells, loaded))
            columns = {key: [row[key] for row in rows] for key in rows[0]}
            if make is social:
                columns["size"] = [graph.num_nodes for graph in loaded]
            narrow = [{"rows": [5, 3], "keep": keep}] if keep else []
            yield {
                "name": name,
                "table": "/",
                "columns": columns,
                "selections": SELECTIONS + narrow,
                "isOrdered": False,
            }

    lone = Data(x=torch.rand(5, 2), edge_index=edges(5))
    InMemoryDataset.save([lone], str(folder / "lone.pt"))
    columns = {key: [value] for key, value in cells(lone).items()}
    yield {"name": "lone.pt", "table": "/", "columns": columns, "selections": [{"rows": [0]}]}

    data, slices = InMemoryDataset.collate([molecule(nodes) for nodes in NODES])
    data.edge_index[1, 0] = 3
    torch.save((data.to_dict(), slices, Data), folder / "stray.pt")
    slices["pos"][-1] += 1
    slices["y"] = slices["y"][:-1]
    torch.save((data.to_dict(), slices, Data), folder / "overrun.pt")


def compare(source, copy, _table, rows, keep):
    old, new = load(source), load(copy)
    for row, graph in zip(rows, new, strict=True):
        expected = {key: value for key, value in cells(old[row]).items() if key in (keep or [key])}
        actual = cells(graph)
        # Of one graph, PyG gives the collated attributes as they are.
        if len(rows) == 1 and "smiles" in actual:
            [actual["smiles"]] = actual["smiles"]
        assert (type(graph), graph.num_nodes) == (type(old[row]), old[row].num_nodes)
        assert actual == expected


main(write, compare)
