"""The autograder zip of stock Otter, for `otter run` and `otter grade`."""

from autograder.assignment import otter_api
from autograder.assignment.model import Assignment
from autograder.release.files import under, zip_bytes
from autograder.release.support import helper_for, requirements


def otter_zip(assignment: Assignment) -> bytes:
    settings = {"seed": assignment.seed, "seed_variable": assignment.seed_variable}
    config = {key: value for key, value in settings.items() if value is not None}
    generated = otter_api.autograder_zip(assignment.test_files, config, requirements(assignment))
    beside = helper_for(assignment) | assignment.files | assignment.staff_files
    return zip_bytes(generated | under("files", beside))
