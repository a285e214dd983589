"""A GPU's rules on a CPU: its tensors mix with no others, and only `.cpu()` gets numbers out."""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map_only


class _OnGpu(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl
    is_cpu = False


class PretendedGpu(TorchFunctionMode):
    calls = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
        places = {isinstance(tensor, _OnGpu) for tensor in tensors}
        if kwargs.get("device") == "cuda":
            del kwargs["device"]
            places = {True}
        if True not in places:
            return function(*args, **kwargs)
        assert places == {True}, f"{function.__name__} mixes devices"
        assert function.__name__ not in ("numpy", "__array__"), "the tensor is on the GPU"
        self.calls += 1
        place = torch.Tensor if function.__name__ == "cpu" else _OnGpu
        return tree_map_only(
            torch.Tensor, lambda x: x.as_subclass(place), function(*args, **kwargs)
        )
