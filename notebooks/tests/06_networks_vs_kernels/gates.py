from otter.test_files import test_case

OK_FORMAT = False

name = "gates"
points = None

@test_case(points=0, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 4.")
def test_each_gate_is_three_numbers(and_gate, or_gate):
    from mlcourse.checks import answer

    answer(and_gate).array(3)
    answer(or_gate).array(3)

