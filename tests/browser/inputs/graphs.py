"""Writes datasets of graphs with PyTorch Geometric."""

import sys
from pathlib import Path

import torch
from torch_geometric.data import Data, HeteroData, InMemoryDataset


def save(name, *graphs):
    InMemoryDataset.save(list(graphs), str(Path(sys.argv[1]) / name))


def ring(nodes):
    return torch.stack([torch.arange(nodes), torch.arange(nodes).roll(-1)])


def placed(pos, edges, z):
    x = torch.arange(2.0 * len(z)).reshape(-1, 2) / 2
    return Data(x=x, pos=torch.tensor(pos), edge_index=torch.tensor(edges).T, z=torch.tensor(z))


def papers(authors):
    graph = HeteroData()
    graph["paper"].x, graph["author"].x = torch.zeros(2, 1), torch.zeros(authors, 1)
    writes = [list(range(authors)), [k % 2 for k in range(authors)]]
    graph["author", "writes", "paper"].edge_index = torch.tensor(writes)
    return graph


save(
    "placed.pt",
    placed([[0.0, 0], [4, 0], [4, 3]], [[0, 1], [1, 2], [1, 0]], [6, 8, 6]),
    placed([[1.0, 1], [2, 5]], [[0, 1], [1, 2]], [7, 8]),
)
save("rings.pt", *(Data(edge_index=ring(n), num_nodes=n) for n in (8, 4001, 50_001)))
save("papers.pt", papers(3), papers(4))
