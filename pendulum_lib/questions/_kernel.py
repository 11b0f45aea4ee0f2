"""A question that Python judges. In a notebook, the kernel stands in for the page's Python."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from ..live.deadline import deadline
from ..live.shell import Output, fault
from ._question import Body, Question, Text


class KernelQuestion(Question):
    """Its script may call the `_targets`, and nothing else. js/kernel.js is the other side."""

    _targets: ClassVar[Sequence[Callable[..., Any]]] = ()

    def __init__(self, text: Text, body: Body) -> None:
        super().__init__(text, body)
        self.on_msg(self._answer)

    def _answer(self, widget: object, request: dict[str, Any], buffers: object) -> None:
        outputs: list[Output] = []
        targets = {f"{each.__module__}:{each.__name__}": each for each in self._targets}
        try:
            with deadline(request["seconds"]):
                result = targets[request["target"]](outputs.append, **request["values"])
        except BaseException as error:
            result = {"fault": fault(error)}
        self.send({"call": request["call"], "outputs": outputs, "result": result})
