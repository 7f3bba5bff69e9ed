import inspect

import pytest

import ca_evac


@pytest.mark.parametrize("name", ca_evac.__all__)
def test_every_public_name_has_a_docstring_of_its_own(name):
    text = getattr(ca_evac, name).__doc__
    assert text and not inspect.cleandoc(text).startswith(f"{name}(")  # a dataclass's stand-in
