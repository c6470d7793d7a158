from otter.test_files import test_case

OK_FORMAT = False

name = "xor_network"
points = None

@test_case(points=0, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 4.")
def test_two_hidden_units_and_one_output(xor_hidden, xor_output):
    from mlcourse.checks import answer

    answer(xor_hidden).array(2, 3)
    answer(xor_output).array(3)

