from otter.test_files import test_case

OK_FORMAT = False

name = "case_difference"
points = None

@test_case(points=0, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 3.")
def test_gives_a_verdict_and_evidence(case_difference, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, evidence = call(case_difference, Phi1=Phi, Phi2=Phi).parts(2)
    verdict.require(verdict.text() in ("yes", "no"), "yes or no", "The verdict comes first.")
    if verdict.text() == "yes":
        evidence.array(2, None, finite=False)
    else:
        for key in ["K1", "K2"]:
            evidence.item(key)

