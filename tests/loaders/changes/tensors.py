"""Files that torch and PyTorch Geometric write and load."""

import sys
from types import ModuleType

import torch
from command import main
from torch_geometric.data import Data, InMemoryDataset


class LabelTensor(torch.Tensor):
    """Stands in for PINA's class, which adds only the attribute `_labels` to what is stored."""


module = ModuleType("pina.label_tensor")
module.LabelTensor = LabelTensor
sys.modules.update({"pina": ModuleType("pina"), module.__name__: module})


def molecule(nodes):
    edges = torch.randint(nodes, (2, nodes + 1))
    return Data(torch.rand(nodes, 2), edges, y=torch.tensor([nodes]), smiles="C" * nodes)


def write(folder):
    torch.manual_seed(16)
    molecules = [molecule(nodes) for nodes in (3, 1, 4, 2, 5)]
    InMemoryDataset.save(molecules, str(folder / "graphs.pt"))
    torch.save(InMemoryDataset.collate(molecules), folder / "old-graphs.pt")
    torch.save({"x": torch.rand(5, 2), "n": torch.arange(5)}, folder / "tensors.pt")


def graphs(path):
    dataset = InMemoryDataset()
    dataset.load(path)

    def cell(key, value):
        value = value.T if key == "edge_index" else value
        return value.squeeze(0) if key == "weight" else value

    columns = {key: [cell(key, one.get(key)) for one in dataset] for key in dataset[0].to_dict()}
    return {key: [listed(one) for one in cells] for key, cells in columns.items()}


def listed(value):
    return value.tolist() if torch.is_tensor(value) else value


def tensors(path):
    return {name: listed(value) for name, value in torch.load(path).items()}


def labelled(path):
    tensor = torch.load(path, weights_only=False)
    assert type(tensor) is LabelTensor
    return dict(zip(tensor._labels[1]["dof"], tensor.T.tolist(), strict=True))


main(write, {"graphs": graphs, "tensors": tensors, "labelled": labelled})
