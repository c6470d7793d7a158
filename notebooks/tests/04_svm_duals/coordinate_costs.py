from otter.test_files import test_case

OK_FORMAT = False

name = "coordinate_costs"
points = None

@test_case(points=0, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 3.")
def test_three_letters_each(cost_keep_w, cost_stored_gram, cost_recomputed_row):
    from mlcourse.checks import answer

    for result in (answer(cost_keep_w), answer(cost_stored_gram), answer(cost_recomputed_row)):
        for part in result.parts(3):
            part.require(part.text() in set("abcdef"), "a letter from A to F", "See the table.")

