from otter.test_files import test_case

OK_FORMAT = False

name = "mixing_cases"
points = None

@test_case(points=0, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 2.")
def test_both_cases_have_the_right_form(tie_case, win_case):
    from mlcourse.checks import answer

    for case in (answer(tie_case), answer(win_case)):
        p, a, b, _ = case.array(4)
        allowed = 0.1 <= p <= 0.9 and abs(a - b) > 1 - 1e-9
        case.require(allowed, "p from 0.1 to 0.9, a and b at least 1 apart", "Use (p, a, b, y).")

