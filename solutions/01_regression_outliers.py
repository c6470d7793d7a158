# %% [raw]
# # ASSIGNMENT CONFIG
# name: 01_regression_outliers
# init_cell: false
# export_cell: false
# show_question_points: true
# tests:
#   files: true
#   ok_format: false

# %% [markdown]
# # Lesson 1: Regression, noise and outliers
#
# A factory makes valves. Each one passes over a test bench that takes two readings, and your job is
# to decide from those readings whether it is sound or faulty. Two old methods compete for the work.
# *Least squares* treats the labels as numbers and fits them in one step. *Logistic regression* fits
# the probability that a valve is sound, and has to search for its answer.
#
# You will build both, and race them over 128 simulated days of production. Then an engineer will
# add sixteen superb prototypes to the training data. They are correctly labelled, and nobody could
# mistake them for faulty valves. What harm could sixteen easy examples do?
#
# **Goals.** After this lesson you can
#
# - turn a probability into a decision when mistakes have unequal costs, and allow for noisy labels;
# - solve least-squares problems by hand and by machine;
# - differentiate the logistic, squared hinge and softmax losses, and take gradient and Newton steps;
# - run a fair, repeatable comparison of two methods, and explain its outcome from their losses.
#
# **Prerequisites.** Matrix products, partial derivatives and the chain rule, expectation and
# variance, and NumPy arrays. No machine learning is assumed.
#
# **Expected time.** About 7 hours.

# %% [markdown]
# <!-- COURSE FRONT MATTER -->

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import multivariate_normal

from mlcourse import plots

plots.use_style()

# %% [markdown]
# ## 1. Warm-up: how checks work
#
# Run the cells from the top, each with Shift+Enter. An **Exercise** asks for code, and is followed by
# a check that you may run as often as you like. A **Question** asks for a written answer, which a
# person marks: double-click the cell below it and type, with LaTeX between dollar signs for
# mathematics. A *Look closer* is for your own thought and carries no points.

# %% [raw]
# # BEGIN QUESTION
# name: warm_up
# points: [1, 1]

# %% [markdown]
# ### Exercise 1: From scores to labels
#
# Our classifiers give each valve a *score* $s$, and predict $+1$ if $s \ge 0$ and $-1$ if $s < 0$.
# So the scores $(2.5, -1, 0)$ become $(+1, -1, +1)$. Take two minutes to meet the three things that a
# check can say.
#
# 1. **To do.** Change nothing. Run the next cell, then the check below it. You should see ✏️.
# 2. **Fail.** Replace the dots by `return np.sign(scores)`, which is nearly right. Run that cell
#    again, since a check sees only code that has been run, and then the check. You should see ❌,
#    with the input, what came back, what was expected and a next step. Read it.
# 3. **Pass.** Mend the function, run both cells once more, and get your ✅.
#
# <details><summary>Hint</summary>
#
# Look up `np.where`, which chooses between two values entry by entry.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def predict(scores):
    """Return the (n,) labels, each -1 or +1, for an (n,) array of scores."""
    # BEGIN SOLUTION
    return np.where(scores >= 0, 1, -1)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(predict, np):
    from mlcourse.checks import call

    result = call(predict, scores=np.array([2.5, -1, 0]))
    result.diagnose([1, -1, 0], [1, -1, 1], "0 is not a label. What should a score of 0 predict?")
    result.equals([1, -1, 1], "Compare entry by entry: only a negative score predicts -1.")


# %%
# HIDDEN
def test_only_negative_scores_predict_minus_one(predict, np):
    from mlcourse.checks import call, seeded

    scores = seeded(101).permutation([-1000, -0.4, -1e-12, 0, 0, 1e-12, 0.3, 7, 1000])
    call(predict, scores=scores).equals(reference.predict(scores), "Try scores at and near 0.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# A check runs the *public* tests. When your work is graded, *hidden* tests try other inputs as well,
# but they rely on nothing that the exercise does not state. So ✅ is good news rather than proof:
# try a case or two of your own. A cell that needs an unfinished exercise says so and waits; run it
# again when you are ready.
#
# **Conventions.** A label is $y = +1$ for a sound valve and $y = -1$ for a faulty one. An example is
# $x = (1, x_1, \dots, x_d)$: a constant, then $d$ readings. The $n$ examples are the rows of $X$, which
# has shape `(n, d + 1)`. Weights $w = (w_0, \dots, w_d)$ give the score $s = w \cdot x$, so $w_0$ is
# the bias. Vectors are flat arrays: shape `(n,)`, never `(n, 1)`. Our valves have $d = 2$, but code that
# is given an $X$ should work for any $d$, and no function should change the arrays that it is given.
#
# ## 2. The valves

# %% [raw]
# # BEGIN QUESTION
# name: valves
# points: [1, 1, 2, 2, 1, 1]

# %% [markdown]
# ### Exercise 2: Simulate the factory
#
# With simulated data we know the truth and can repeat an experiment at will. For an ordinary valve,
# toss a fair coin for the label, then draw two independent normal readings:
#
# | Valve | Label | Mean of $(x_1, x_2)$ | **Variances** of $x_1$ and $x_2$ |
# |---|---|---|---|
# | ordinary, sound | $+1$ | $(3, 2)$ | $0.4$ and $0.4$ |
# | ordinary, faulty | $-1$ | $(5, 0)$ | $0.6$ and $0.6$ |
# | prototype | $+1$ | $(0, 6)$ | $0.1$ and $0.3$ |
#
# Return $n$ ordinary valves **followed by** $k$ prototypes, our outliers; $k$ may be 0. Take all
# randomness from `rng`, in any way you like, so that its seed determines the result.
#
# *On paper first:* if $z$ is standard normal, $3 + 2z$ has mean $3$ and variance $4$.
#
# <details><summary>Hint</summary>
#
# Read what `scale` means in the documentation of `rng.normal`. Both it and `loc` may be arrays.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def draw_valves(n, k, rng):
    """Return (X, y) for n ordinary valves followed by k prototypes.

    X: (n + k, 3) with rows (1, x1, x2). y: (n + k,) labels. rng: a numpy.random.Generator.
    """
    # BEGIN SOLUTION
    labels = rng.choice([-1, 1], n)
    sound = rng.normal([3, 2], np.sqrt(0.4), (n, 2))
    faulty = rng.normal([5, 0], np.sqrt(0.6), (n, 2))
    prototypes = rng.normal([0, 6], np.sqrt([0.1, 0.3]), (k, 2))
    readings = np.vstack([np.where(labels[:, None] == 1, sound, faulty), prototypes])
    return np.column_stack([np.ones(n + k), readings]), np.append(labels, np.ones(k, int))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_shapes_constant_and_labels(draw_valves, np):
    from mlcourse.checks import call, seeded

    for k in (0, 2):
        X, y = call(draw_valves, n=5, k=k, rng=seeded(102)).parts(2)
        X.require(np.all(X.array(5 + k, 3)[:, 0] == 1), "ones in column 0", "Put the 1 first.")
        labels = y.array(5 + k)
        y.require(np.all(np.abs(labels) == 1), "labels -1 or +1", "0 is not a label.")
        y.require(np.all(labels[5:] == 1), "+1 for each prototype", "Prototypes come last.")


# %%
def test_sound_valves_have_the_stated_spread(draw_valves, np):
    from mlcourse.checks import call, seeded

    X, y = call(draw_valves, n=2000, k=0, rng=seeded(103)).parts(2)
    sound = X.array(2000, 3)[y.array(2000) == 1, 1:]
    y.require(len(sound) > 800, "about 1000 labels of +1", "Toss a fair coin for each valve.")
    variances = sound.var(axis=0)
    X.require(
        np.all(np.abs(variances - 0.4) < 0.11),
        f"variances near 0.4 in class +1; yours are {variances.round(2)}",
        "Does your call of the generator take a variance or a standard deviation?",
    )


# %%
# HIDDEN
def test_each_class_is_the_stated_normal(draw_valves, np):
    from mlcourse.checks import call, seeded

    X, y = call(draw_valves, n=6000, k=3, rng=seeded(104)).parts(2)
    rows, labels = X.array(6003, 3)[:6000], y.array(6003)[:6000]
    for label, mean, variance in ((1, [3, 2], 0.4), (-1, [5, 0], 0.6)):
        z = (rows[labels == label, 1:] - mean) / np.sqrt(variance)
        y.require(abs(len(z) - 3000) < 220, "about half in each class", "Toss a fair coin.")
        # Standard normal moments, each within 5.5 standard errors.
        slack, squares = 5.5 / np.sqrt(len(z)), z * z
        X.require(np.all(np.abs(z.mean(axis=0)) < slack), "the stated means", "Check the means.")
        X.require(
            np.all(np.abs(squares.mean(axis=0) - 1) < 1.42 * slack),
            "the stated variances",
            "Check the spread.",
        )
        X.require(abs(np.mean(z[:, 0] * z[:, 1])) < slack, "independent readings", "Draw each.")
        X.require(
            abs(np.mean(squares < 1) - 0.6827) < 0.33 * slack, "normal readings", "Use normals."
        )


# %%
# HIDDEN
def test_prototypes_are_the_stated_normal(draw_valves, np):
    from mlcourse.checks import call, seeded

    X, y = call(draw_valves, n=7, k=3000, rng=seeded(105)).parts(2)
    rows = X.array(3007, 3)[7:]
    y.require(np.all(y.array(3007)[7:] == 1), "+1 for each prototype", "Check their labels.")
    X.require(np.all(rows[:, 0] == 1), "ones in column 0", "Prototypes need the constant too.")
    z, slack = (rows[:, 1:] - [0, 6]) / np.sqrt([0.1, 0.3]), 5.5 / np.sqrt(3000)
    X.require(np.all(np.abs(z.mean(axis=0)) < slack), "the stated means", "Check the means.")
    X.require(
        np.all(np.abs((z * z).mean(axis=0) - 1) < 1.42 * slack),
        "the stated variances",
        "Check the spread.",
    )
    X.require(abs(np.mean(z[:, 0] * z[:, 1])) < slack, "independent readings", "Draw each.")


# %%
# HIDDEN
def test_class_sizes_vary_as_coin_tosses_do(draw_valves, np):
    from mlcourse.checks import call, seeded

    rng, counts = seeded(106), set()
    for _ in range(7):
        y = call(draw_valves, n=200, k=0, rng=rng).parts(2)[1]
        counts.add(int(np.sum(y.array(200) == 1)))
        if len(counts) > 1:
            break
    y.require(len(counts) > 1, "class sizes that vary", "Toss a coin for each valve.")


# %%
# HIDDEN
def test_the_seed_determines_the_data(draw_valves, np):
    from mlcourse.checks import call, seeded

    first, again, other = (call(draw_valves, n=30, k=2, rng=seeded(s)) for s in (107, 107, 108))
    X, y = first.parts(2)
    again.equals((X.array(32, 3), y.array(32)), "Take all randomness from rng.")
    fresh = X.array(32, 3)[:, 1:] != other.parts(2)[0].array(32, 3)[:, 1:]
    other.require(np.all(fresh), "other readings for another seed", "Use the given generator.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# The next cell defines three helpers. Since we know how the valves are made, Bayes' rule gives the
# true probability that an ordinary valve is sound. Predicting the likelier label is the best that any
# classifier can do, and the error rate of that rule is called the *Bayes error*.


# %%
def probability_sound(X):
    """Return the true P(y = +1 | x) for each row of X, among ordinary valves."""
    log_sound = multivariate_normal([3, 2], 0.4).logpdf(X[:, 1:])
    log_faulty = multivariate_normal([5, 0], 0.6).logpdf(X[:, 1:])
    return expit(log_sound - log_faulty)


def show_valves(ax, X, y, title):
    """Scatter the valves' two readings."""
    plots.points(ax, X[:, 1:], y, size=16)
    ax.set(title=title, xlabel="reading $x_1$", ylabel="reading $x_2$")
    ax.set(xlim=(-1.5, 8), ylim=(-3, 8))


def show_line(ax, w, label, colour, style="-"):
    """Draw the decision boundary, where w · x = 0."""
    ends = np.array([-1.5, 8])
    ax.plot(ends, -(w[0] + w[1] * ends) / w[2], style, color=colour, label=label)


# %%
if grader.ready("valves"):
    chance = probability_sound(draw_valves(200_000, 0, np.random.default_rng(1))[0])
    bayes_error = np.minimum(chance, 1 - chance).mean()
    print(f"Bayes error on ordinary valves: {bayes_error:.4f}")

    fig, ax = plt.subplots(figsize=(5.6, 4.4))
    show_valves(ax, *draw_valves(256, 16, np.random.default_rng(2)), "256 valves and 16 prototypes")
    ax.annotate("prototypes", (0.8, 6), (2.2, 6.6), arrowprops={"arrowstyle": "->"})
    ax.legend()
    plt.show()

# %% [markdown]
# *Look closer.* Where would you draw the line between the classes? Would you move it on account of the
# prototypes? Remember your answer: we put them away now, until Section 7.
#
# ## 3. What counts as a mistake?
#
# Before comparing classifiers by their error rates, we should ask two things. Are all errors equally
# bad? And can we trust the labels that we count them against?

# %% [raw]
# # BEGIN QUESTION
# name: cost_rule
# manual: true
# points: 3
# rubric:
#   - {id: costs, points: 1, text: "Finds the expected cost of each answer: c_FP (1 - p) for +1 and c_FN p for -1."}
#   - {id: threshold, points: 1, text: "Compares them to reach the threshold c_FP / (c_FP + c_FN)."}
#   - {id: factory, points: 1, text: "Gives exactly 1000/1001 for the factory, and notes that many sound valves are scrapped."}

# %% [markdown]
# ### Question 3: When to ship
#
# Answering $+1$ ships the valve and answering $-1$ scraps it. Shipping a faulty valve (a *false
# positive*) costs $c_{FP} > 0$. Scrapping a sound one (a *false negative*) costs $c_{FN} > 0$.
# Right answers cost nothing. You know $p = P(y = +1 \mid x)$.
#
# **(a)** Derive the threshold on $p$ above which shipping has the lower expected cost.
#
# **(b)** At our factory a false positive costs 1000 times as much as a false negative. Give the
# threshold as an exact fraction. What price does the factory pay for its caution?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Shipping is wrong with probability $1-p$, so its expected cost is $c_{FP}(1-p)$. Scrapping is
# wrong with probability $p$, so its expected cost is $c_{FN}\,p$. Shipping is cheaper exactly when
#
# $$c_{FP}(1-p) < c_{FN}\,p \iff p > \frac{c_{FP}}{c_{FP}+c_{FN}}.$$
#
# At the threshold itself the two answers cost the same.
#
# **(b)** With $c_{FP} = 1000\,c_{FN}$ the threshold is $1000/1001$. Even a valve that is 99.8% sure to be
# sound is scrapped, so the factory throws away many good valves. It makes more mistakes than it would
# with the threshold $1/2$, but cheaper ones.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: threshold
# points: [1, 2]
# syllabus: {LIN-1: "Choose the probability threshold that minimises expected cost when the two errors cost different amounts."}

# %% [markdown]
# ### Exercise 4: The shipping threshold
#
# Turn your rule into a function of any two positive costs. We shall then try a range of thresholds on
# 200,000 valves and see whether yours is the cheapest.
#
# *On paper first:* $c_{FP} = 3$ and $c_{FN} = 2$ give $0.6$.
#
# <details><summary>Hint</summary>
#
# Try the extremes. As shipping a faulty valve grows ruinous, where must the threshold go?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def ship_threshold(c_fp, c_fn):
    """Return the probability above which answering +1 has the lower expected cost."""
    # BEGIN SOLUTION
    return c_fp / (c_fp + c_fn)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(ship_threshold):
    from mlcourse.checks import call

    result = call(ship_threshold, c_fp=3.0, c_fn=2.0)
    result.diagnose(0.4, 0.6, "Dearer false positives should make you slower to ship, not quicker.")
    result.equals(0.6, "At the threshold, both answers should have the same expected cost.")


# %%
# HIDDEN
def test_rule_is_cheaper_on_both_sides(ship_threshold):
    from mlcourse.checks import call, seeded

    low, high = seeded(110).uniform([0.2, 3], [0.9, 9]).tolist()
    for c_fp, c_fn in ((low, high), (high, low), (1000.0, 1.0)):
        result = call(ship_threshold, c_fp=c_fp, c_fn=c_fn)
        below, above = result.number() - 1e-8, result.number() + 1e-8
        holds = c_fp * (1 - below) > c_fn * below and c_fp * (1 - above) < c_fn * above
        result.require(holds, "the point where the cheaper answer changes", "Equate the costs.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("valves", "threshold"):
    X_many, y_many = draw_valves(200_000, 0, np.random.default_rng(3))
    p_many = probability_sound(X_many)
    cuts = expit(np.linspace(-6, 11, 120))
    false_positives = np.array([np.mean((p_many > cut) & (y_many < 0)) for cut in cuts])
    false_negatives = np.array([np.mean((p_many <= cut) & (y_many > 0)) for cut in cuts])

    def show_costs(ratio):
        fig, ax = plt.subplots()
        ax.plot(cuts, ratio * false_positives + false_negatives, label="measured")
        ax.axvline(ship_threshold(ratio, 1.0), color=plots.RED, label="your threshold")
        ax.axvline(0.5, color=plots.GREY, linestyle=":", label="fewest errors")
        ax.set(
            xscale="logit",
            yscale="log",
            title=f"A false positive costs {ratio:g}, a false negative 1",
        )
        ticks = [0.01, 0.1, 0.5, 0.9, 0.99, 0.999, 0.9999]
        ax.set_xticks(ticks, map(str, ticks))
        ax.set_xticks([], minor=True)
        ax.set(xlabel="ship when $p$ exceeds", ylabel="mean cost per valve")
        ax.legend()

    show_costs(1000.0)
    plt.show()
    plots.slider(show_costs, "cost ratio", [0.1, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0], 10.0)

# %% [markdown]
# *Look closer.* How many times more would the factory pay if it simply made as few errors as possible?
# Move the slider: when do the two vertical lines meet?
#
# A good probability can serve any costs, which is one reason to want one. From here on we take the
# costs to be equal, and judge a classifier by its *0/1 error*: the fraction of labels it gets wrong.

# %% [raw]
# # BEGIN QUESTION
# name: noise_rule
# manual: true
# points: 4
# rubric:
#   - {id: cases, points: 1, text: "A disagreement is recorded when exactly one of the classifier and the label is wrong."}
#   - {id: formula, points: 1, text: "Uses independence to reach R (1 - eps) + (1 - R) eps, or an equivalent form."}
#   - {id: ranking, points: 1, text: "For eps below 1/2 the ranking is kept, with gaps shrunk by the factor 1 - 2 eps."}
#   - {id: half, points: 1, text: "At eps = 1/2 every classifier scores 1/2, so the labels tell us nothing."}

# %% [markdown]
# ### Question 5: A careless inspector
#
# A classifier disagrees with the true label with probability $R$. But the inspector who labels the
# test set flips each label with probability $\varepsilon$, independently of everything else.
#
# **(a)** Derive the probability that the classifier disagrees with the *recorded* label.
#
# **(b)** Given a very large test set and $\varepsilon < 1/2$, can we still tell which of two classifiers
# is better? What happens at $\varepsilon = 1/2$?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** There are only two labels, so two wrongs cancel. A disagreement is recorded when the classifier
# is wrong and the label is intact, or the classifier is right and the label is flipped. These cases
# are disjoint, and by independence their probabilities add up to
#
# $$R(1-\varepsilon) + (1-R)\,\varepsilon = \varepsilon + (1-2\varepsilon)R.$$
#
# **(b)** Yes. For $\varepsilon < 1/2$ this increases with $R$, so the ranking is kept, although every gap
# shrinks by the factor $1-2\varepsilon$ and takes more data to detect. At $\varepsilon = 1/2$ the recorded
# labels are coin tosses, and every classifier scores $1/2$ whatever its $R$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: label_noise
# points: [1, 2]
# syllabus: {LIN-2: "Predict the error rate that is measured against randomly flipped labels."}

# %% [markdown]
# ### Exercise 6: The error that we observe
#
# Code your formula, for any $R$ and $\varepsilon$ in $[0, 1]$. The figure tests it against a simulated
# inspector, on a good, a mediocre and a perverse classifier.
#
# *On paper first:* $R = 0.2$ and $\varepsilon = 0.1$ give $0.26$.
#
# <details><summary>Hint</summary>
#
# Follow 100 valves through the paper case, and account for every one of them.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def observed_error(R, eps):
    """Return the error rate against noisy labels. R: true error rate. eps: chance of a flip."""
    # BEGIN SOLUTION
    return R * (1 - eps) + (1 - R) * eps
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(observed_error):
    from mlcourse.checks import call

    result = call(observed_error, R=0.2, eps=0.1)
    result.equals(0.26, "List everything that can happen to one valve, and what is recorded.")


# %%
# HIDDEN
def test_matches_the_four_cases(observed_error):
    from mlcourse.checks import call, seeded

    low, high = seeded(111).uniform([0.05, 0.6], [0.4, 0.9]).tolist()
    for R, eps in ((low, high), (high, low), (low, 0.5), (0.0, low)):
        expected = sum(
            (R if wrong else 1 - R) * (eps if flipped else 1 - eps)
            for wrong in (False, True)
            for flipped in (False, True)
            if wrong != flipped
        )
        call(observed_error, R=R, eps=eps).equals(expected, "Enumerate the four cases.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("warm_up", "valves", "label_noise"):
    inspector = np.random.default_rng(4)
    X_big, y_big = draw_valves(20_000, 0, inspector)
    flip_rates = np.linspace(0, 1, 11)
    recorded = np.array(
        [y_big * inspector.choice([-1, 1], 20_000, p=[e, 1 - e]) for e in flip_rates]
    )

    fig, ax = plt.subplots()
    for rule in ([3, -1, 1], [3, -1, 0], [-0.3, 0, -1]):
        guesses = predict(X_big @ np.array(rule))
        true_rate = np.mean(guesses != y_big)
        (curve,) = ax.plot(
            flip_rates,
            [observed_error(true_rate, e) for e in flip_rates],
            label=f"$R$ = {true_rate:.2f}",
        )
        ax.plot(flip_rates, np.mean(guesses != recorded, axis=1), "o", color=curve.get_color())
    ax.set(title="Your formula (lines) and a simulated inspector (dots)")
    ax.set(xlabel=r"chance of a flip $\varepsilon$", ylabel="observed error")
    ax.legend(loc="upper center")
    plt.show()

# %% [markdown]
# *Look closer.* An inspector with $\varepsilon = 1$ is always wrong. Would you rather work with that one,
# or with one who is right half the time?
#
# ## 4. Least squares
#
# Our first contender forgets that labels are classes. It treats each $y_i$ as a number to be matched,
# and minimises the **mean** squared error
#
# $$E_{\text{sq}}(w) = \frac1n \sum_{i=1}^n (w \cdot x_i - y_i)^2 = \frac1n \lVert Xw - y \rVert^2 .$$
#
# The gradient is $\frac2n X^\top (Xw - y)$. It vanishes when the *normal equations* hold:
#
# $$X^\top X\, w = X^\top y .$$

# %% [raw]
# # BEGIN QUESTION
# name: least_squares
# points: [1, 2]

# %% [markdown]
# ### Exercise 7: Fit by least squares
#
# Return the $w$ that minimises $E_{\text{sq}}$. The targets may be any real numbers, and $X^\top X$ is
# invertible. Use $X$ just as it comes: if a constant column is wanted, it is there already. Anything in
# `np.linalg` is allowed.
#
# *On paper first:* for rows $(1, 0), (1, 1), (1, 2)$ and $y = (-1, 1, 1)$ the normal equations are
# $3w_0 + 3w_1 = 1$ and $3w_0 + 5w_1 = 3$, so $w = (-2/3, 1)$.
#
# <details><summary>Hint</summary>
#
# Solving a linear system is quicker and more accurate than inverting its matrix. If you choose `np.linalg.lstsq`, read what it returns.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def fit_linear(X, y):
    """Return the least-squares weights, one for each column of X. y: (n,) real targets."""
    # BEGIN SOLUTION
    return np.linalg.lstsq(X, y)[0]
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(fit_linear, np):
    from mlcourse.checks import call

    result = call(fit_linear, X=np.array([[1.0, 0], [1, 1], [1, 2]]), y=np.array([-1.0, 1, 1]))
    result.equals([-2 / 3, 1], "Print both sides of the normal equations for your w.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_solves_the_normal_equations(fit_linear, np):
    from mlcourse.checks import call, seeded

    rng = seeded(112)
    for n, columns, constant in ((9, 4, True), (6, 3, False)):
        X, y = rng.normal(1, 2, (n, columns)), rng.normal(1, 3, n)
        if constant:
            X[:, 0] = 1
        result = call(fit_linear, X=X, y=y)
        result.equals(reference.fit_linear(X, y), "Try real targets and more columns.", rtol=1e-6)
        result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("valves", "least_squares"):
    X_day, y_day = draw_valves(256, 0, np.random.default_rng(5))
    w_day = fit_linear(X_day, y_day)

    fig, (left, right) = plt.subplots(1, 2, figsize=(9.6, 3.9))
    show_valves(left, X_day, y_day, "Least squares as a classifier")
    show_line(left, w_day, "score 0", "black")
    left.legend(loc="upper left")
    for label, colour, name in ((-1, plots.BLUE, "class −1"), (1, plots.RED, "class +1")):
        right.hist(
            X_day[y_day == label] @ w_day,
            np.linspace(-2.4, 2.4, 33),
            color=colour,
            alpha=0.6,
            label=name,
        )
    right.axvline(0, color="black")
    right.set(title="The scores of the same valves", xlabel=r"score $w \cdot x$", ylabel="valves")
    right.legend()
    plt.show()

# %% [markdown]
# *Look closer.* Could these scores, suitably rescaled, serve as the probabilities that Section 3 needs?
#
# A solver hides what least squares does. Three small problems from the calibration of the test bench
# bring it into the open.

# %% [raw]
# # BEGIN QUESTION
# name: origin_rule
# manual: true
# points: 2
# rubric:
#   - {id: slope, points: 1, text: "Sets the derivative to zero and reaches the sum of xᵢ yᵢ over the sum of xᵢ squared."}
#   - {id: minimum, points: 1, text: "Shows that it is the only minimum, since the error is a parabola in w that opens upwards."}

# %% [markdown]
# ### Question 8: A line through the origin
#
# A flow meter must read zero when nothing flows, so its model is $h(x) = wx$, with one number $x$ and
# no bias. Given pairs $(x_i, y_i)$ in which not every $x_i$ is zero, derive the $w$ of least mean
# squared error. Write it with scalar sums and no matrices, and say why it is the only minimum.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# The error $\frac1n\sum_i (wx_i - y_i)^2$ has derivative $\frac2n\left(w\sum_i x_i^2 - \sum_i x_iy_i\right)$,
# which is zero exactly at
#
# $$w = \frac{\sum_i x_i y_i}{\sum_i x_i^2}.$$
#
# The second derivative is $\frac2n\sum_i x_i^2 > 0$, because some $x_i \ne 0$. So the error is a parabola
# that opens upwards, and this stationary point is its only minimum.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: origin_slope
# points: [1, 2]
# syllabus: {LIN-3: "Derive the least-squares slope of a line that has no intercept."}

# %% [markdown]
# ### Exercise 9: The flow meter's slope
#
# Code your formula. The figure sets it beside the line that is free to choose an intercept, on data
# from a meter that was not zeroed properly.
#
# *On paper first:* $x = (1, 3)$ and $y = (2, 4)$ give $w = 1.4$.
#
# <details><summary>Hint</summary>
#
# The slope formula that you may remember from statistics belongs to a different model.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def slope_through_origin(x, y):
    """Return the number w that best fits y = w x. x, y: (n,) arrays, with x not all zero."""
    # BEGIN SOLUTION
    return np.sum(x * y) / np.sum(x**2)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(slope_through_origin, np):
    from mlcourse.checks import call

    result = call(slope_through_origin, x=np.array([1.0, 3]), y=np.array([2.0, 4]))
    result.diagnose(1, 1.4, "A line of this slope fits best only if it may miss the origin.")
    result.equals(
        1.4, "Compute the squared error at your slope and at 1.4, then recheck Question 8."
    )


# %%
# HIDDEN
def test_is_least_squares_on_uncentred_data(slope_through_origin, np):
    from mlcourse.checks import call, seeded

    rng = seeded(113)
    for offset in (4, -4):
        x, y = np.append(rng.uniform(1, 4, 5), [0, -1]), rng.normal(offset, 1, 7)
        result = call(slope_through_origin, x=x, y=y)
        result.equals(np.linalg.lstsq(x[:, None], y)[0][0], "There is no intercept.")
        result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("origin_slope"):
    flow = np.linspace(2, 6, 15)
    meter = 2 + 0.6 * flow + np.random.default_rng(6).normal(0, 0.25, 15)
    span = np.array([0, 6.5])

    fig, ax = plt.subplots()
    ax.plot(flow, meter, "o", color=plots.GREY, label="measurements")
    ax.plot(span, slope_through_origin(flow, meter) * span, label="through the origin")
    ax.plot(span, np.polyval(np.polyfit(flow, meter, 1), span), "--", label="with an intercept")
    ax.set(title="Two least-squares lines", xlabel="flow $x$", ylabel="meter reading $y$")
    ax.legend()
    plt.show()

# %% [markdown]
# *Look closer.* Which points lie above the solid line and which below? What would such a pattern tell
# you about a model, even if you had never seen the dashed line?

# %% [raw]
# # BEGIN QUESTION
# name: parabola_rule
# manual: true
# points: 5
# rubric:
#   - {id: conditions, points: 1, text: "Differentiates the integral: the residual is orthogonal to both 1 and x on [0, 1]."}
#   - {id: equations, points: 1, text: "Evaluates the integrals to get w0 + w1/2 = a/3 + b and w0/2 + w1/3 = a/4 + b/2."}
#   - {id: weights, points: 1, text: "Solves them: w0 = b - a/6 and w1 = a."}
#   - {id: error, points: 2, text: "Squares the residual (1 point) and integrates it to a^2/180 (1 point)."}

# %% [markdown]
# ### Question 10: The best line for a parabola
#
# The pressure across a valve is exactly $f(x) = ax^2 + b$, where the flow $x$ is uniform on $[0, 1]$.
# With unlimited data and no noise, the mean squared error of a line becomes
#
# $$\int_0^1 \left(w_0 + w_1 x - f(x)\right)^2 dx .$$
#
# **(a)** Derive the $w_0$ and $w_1$ that minimise it.
#
# **(b)** Find the error that remains. No amount of data can remove it.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Let $r(x) = w_0 + w_1x - ax^2 - b$. The integral is a convex quadratic in $(w_0, w_1)$, with
# partial derivatives $2\int_0^1 r\,dx$ and $2\int_0^1 x\,r\,dx$. Setting both to zero, and using
# $\int_0^1 x^m dx = 1/(m+1)$, gives
#
# $$w_0 + \frac{w_1}{2} = \frac a3 + b, \qquad \frac{w_0}{2} + \frac{w_1}{3} = \frac a4 + \frac b2 .$$
#
# Twice the second equation minus the first is $w_1/6 = a/6$. So $w_1 = a$ and $w_0 = b - a/6$.
#
# **(b)** Now $r(x) = -a\,(x^2 - x + 1/6)$, and
#
# $$\int_0^1 r^2 dx = a^2\int_0^1 \left(x^4 - 2x^3 + \frac43x^2 - \frac13x + \frac1{36}\right)dx
# = a^2\left(\frac15 - \frac12 + \frac49 - \frac16 + \frac1{36}\right) = \frac{a^2}{180}.$$

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: parabola
# points: [1, 1, 1]
# syllabus: {LIN-4: "Find the line nearest to a parabola in mean square, and the error that no data can remove."}

# %% [markdown]
# ### Exercise 11: Check your integrals
#
# Return your exact $w_0$, $w_1$ and remaining error, for any real $a$ and $b$. To leave the discovery to
# you, the public test asks only for the paper case, and that the error you report is the error of the
# line you report. The figure will show whether it is the *best* line.
#
# *On paper first:* with $a = 0$ and $b = 2$ the parabola is flat, so the answer is $(2, 0, 0)$.
#
# <details><summary>Hint</summary>
#
# Raising the parabola by changing $b$ should affect only one of your three numbers.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def best_line(a, b):
    """Return (w0, w1, error) for the line that is nearest to a x^2 + b on [0, 1]."""
    # BEGIN SOLUTION
    return b - a / 6, a, a**2 / 180
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_reports_the_error_of_its_own_line(best_line, np):
    from mlcourse.checks import call

    call(best_line, a=0.0, b=2.0).equals((2, 0, 0), "A flat parabola is already a line.")
    w0, w1, error = call(best_line, a=5.0, b=2.0).parts(3)
    x = np.linspace(0.0005, 0.9995, 1000)
    measured = np.mean((w0.number() + w1.number() * x - 5 * x**2 - 2) ** 2)
    advice = "That is the error of your own line, measured on a grid. Recheck both parts."
    error.equals(measured, advice, rtol=1e-3)


# %%
# HIDDEN
def test_residual_is_orthogonal_to_one_and_x(best_line, np):
    from mlcourse.checks import call, seeded

    x = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)  # Gauss's nodes: exact for cubics on [0, 1].
    for a, b in seeded(114).uniform([[2, -3], [-5, 1]], [[5, -1], [-2, 3]]).tolist():
        result = call(best_line, a=a, b=b)
        w0, w1, _ = result.parts(3)
        residual = w0.number() + w1.number() * x - a * x**2 - b
        holds = abs(residual.mean()) < 1e-7 and abs((residual * x).mean()) < 1e-7
        result.require(holds, "the line of least error on [0, 1]", "Recheck the two equations.")


# %%
# HIDDEN
def test_error_is_the_least_possible(best_line):
    from mlcourse.checks import call, seeded

    a, b = seeded(115).uniform([-5, 1], [-2, 3]).tolist()
    error = call(best_line, a=a, b=b).parts(3)[2]
    error.equals(reference.best_line(a, b)[2], "Integrate the squared residual.", rtol=1e-6)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("parabola"):
    grid = np.linspace(0, 1, 201)
    intercept, slope, left_over = best_line(3.0, 1.0)
    sampled = np.random.default_rng(7).uniform(size=5000)

    fig, ax = plt.subplots()
    ax.plot(grid, 3 * grid**2 + 1, color="black", label="$3x^2 + 1$")
    ax.plot(grid, intercept + slope * grid, label=f"your line (error {left_over:.3f})")
    fitted = np.polyfit(sampled, 3 * sampled**2 + 1, 1)
    ax.plot(grid[::20], np.polyval(fitted, grid[::20]), "o", label="line fitted to 5000 samples")
    ax.set(title="The best line for a parabola", xlabel="flow $x$", ylabel="pressure")
    ax.legend()
    plt.show()

# %% [markdown]
# *Look closer.* The dots should sit on your line. Why does that line cross the parabola twice, rather
# than touch it once or join its ends?

# %% [raw]
# # BEGIN QUESTION
# name: rescaling_rule
# manual: true
# points: 4
# rubric:
#   - {id: ones, points: 1, text: "Writes the vector of ones as X e0, because it is column 0 of X."}
#   - {id: weights, points: 1, text: "Derives w' = a w + b e0 from the normal equations."}
#   - {id: unique, points: 1, text: "Uniqueness: X^T X is invertible, so the loss is strictly convex (or the normal equations have one solution)."}
#   - {id: labels, points: 1, text: "With a = b = 1/2 and a threshold of 1/2, the predictions are unchanged."}

# %% [markdown]
# ### Question 12: A change of units
#
# Column 0 of $X$ is all ones, $X^\top X$ is invertible, and $w$ is the least-squares solution for $y$.
# Now every target $y_i$ becomes $ay_i + b$, as when Celsius becomes Fahrenheit.
#
# **(a)** Derive the new solution $w'$ in terms of $w$, $a$ and $b$ alone, and say why there is no other.
#
# **(b)** A colleague labels faulty valves $0$ instead of $-1$, and fits by least squares. Which threshold
# should they apply to their scores, and how do their predictions then compare with yours?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Let $e_0 = (1, 0, \dots, 0)$. The vector of ones is column 0 of $X$, so $\mathbf 1 = Xe_0$. Using
# $X^\top y = X^\top Xw$, the new normal equations read
#
# $$X^\top X w' = X^\top(ay + b\mathbf 1) = aX^\top Xw + bX^\top Xe_0 = X^\top X\,(aw + be_0).$$
#
# Hence $w' = aw + be_0$: every weight is scaled, and only the bias is shifted. The Hessian
# $\frac2n X^\top X$ is positive semidefinite and invertible, so it is positive definite. The loss is
# therefore strictly convex and has no other minimiser.
#
# **(b)** Their targets are $(y+1)/2$, so $a = b = 1/2$ and their score is $s' = (s+1)/2$. Since
# $s' \ge 1/2$ exactly when $s \ge 0$, the threshold $1/2$ gives the very same predictions.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: rescaling
# points: [1, 2]
# syllabus: {LIN-5: "Update a least-squares solution for rescaled and shifted targets without refitting."}

# %% [markdown]
# ### Exercise 13: Convert without refitting
#
# Return $w'$ as a new array, leaving `w` as it was. You are not given the data, and do not need them.
#
# *On paper first:* the line through $(0, 1)$ and $(1, 3)$ has $w = (1, 2)$. With $a = 3$ and $b = 4$ the
# points move to $(0, 7)$ and $(1, 13)$. Which line passes through those?
#
# <details><summary>Hint</summary>
#
# `v = w` makes a second name for the same array, so changing `v` would change `w`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def rescale_weights(w, a, b):
    """Return the weights for the targets a y + b. w: (d + 1,) floats, the weights for y."""
    # BEGIN SOLUTION
    rescaled = a * w
    rescaled[0] += b
    return rescaled
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(rescale_weights, np):
    from mlcourse.checks import call

    result = call(rescale_weights, w=np.array([1.0, 2]), a=3.0, b=4.0)
    result.equals([7, 6], "Does your line pass through (0, 7) and (1, 13)?")
    result.keeps_inputs()


# %%
# HIDDEN
def test_agrees_with_refitting(rescale_weights, np):
    from mlcourse.checks import call, seeded

    rng = seeded(116)
    X, y = rng.normal(1, 2, (9, 4)), rng.normal(2, 3, 9)
    X[:, 0] = 1
    for a, b in rng.uniform([[2, -3], [-5, 1]], [[5, -1], [-2, 3]]).tolist():
        result = call(rescale_weights, w=reference.fit_linear(X, y), a=a, b=b)
        result.equals(reference.fit_linear(X, a * y + b), "Compare with a fresh fit.")
        result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("valves", "least_squares", "rescaling"):
    X_day, y_day = draw_valves(256, 0, np.random.default_rng(5))
    bars = {
        "fitted to $y$": fit_linear(X_day, y_day),
        "converted by your rule": rescale_weights(fit_linear(X_day, y_day), 2.0, -1.0),
        "refitted to $2y - 1$": fit_linear(X_day, 2.0 * y_day - 1),
    }

    fig, ax = plt.subplots()
    for place, (name, weights) in enumerate(bars.items()):
        ax.bar(np.arange(3) + 0.25 * (place - 1), weights, 0.23, label=name)
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set_xticks(range(3), ["$w_0$", "$w_1$", "$w_2$"])
    ax.set(title="Converting agrees with refitting", xlabel="weight", ylabel="value")
    ax.legend()
    plt.show()

# %% [markdown]
# *Look closer.* Would the last two bars of each group still agree if $X$ had no constant column?
#
# ## 5. Logistic regression
#
# Our second contender turns the score into a probability, with the *sigmoid*
# $\sigma(s) = 1/(1 + e^{-s})$. Its model is $P(y = +1 \mid x) = \sigma(w \cdot x)$. Because
# $1 - \sigma(s) = \sigma(-s)$, either label has probability $\sigma(y\, w \cdot x)$. The product $ys$ of label
# and score is the *margin*, and it is positive when the score has the right sign. Making the training
# labels as likely as possible means minimising the **mean** logistic loss
#
# $$E(w) = \frac1n \sum_{i=1}^n \ln\left(1 + e^{-y_i s_i}\right), \qquad s_i = w \cdot x_i .$$
#
# This time no formula gives the minimiser. We must walk towards it, and derivatives show the way.
# The *gradient* $\nabla E$ is the vector of first partial derivatives, and the *Hessian* $H$ is the matrix
# of second ones. If $u^\top H u \ge 0$ for every vector $u$ and at every $w$, then $E$ is *convex*: it curves
# downwards nowhere, so any point where the gradient vanishes is a lowest point.

# %% [raw]
# # BEGIN QUESTION
# name: logistic_derivatives
# manual: true
# points: 7
# rubric:
#   - {id: gradient, points: 2, text: "Differentiates one term with respect to its margin (1 point) and applies the chain rule, keeping 1/n (1 point)."}
#   - {id: sigmoid, points: 1, text: "Shows that the derivative of sigma(t) is sigma(t) sigma(-t)."}
#   - {id: hessian, points: 1, text: "Differentiates again and writes the sum of outer products as X^T D X."}
#   - {id: labels, points: 1, text: "The labels drop out because y^2 = 1 and sigma(t) sigma(-t) is even."}
#   - {id: convex, points: 1, text: "u^T X^T D X u is a sum of non-negative terms, so E is convex."}
#   - {id: newton, points: 1, text: "Minimises the quadratic model to get v = -(X^T D X)^(-1) grad E."}

# %% [markdown]
# ### Question 14: Slope and curvature
#
# **(a)** Show that $\displaystyle \nabla E(w) = -\frac1n \sum_i \sigma(-y_i s_i)\, y_i x_i$.
#
# **(b)** Show that the Hessian is $H = X^\top D X$, where $D$ is diagonal and
# $D_{ii} = \frac1n \sigma(s_i)\,\sigma(-s_i)$. Where did the labels go?
#
# **(c)** Deduce that $E$ is convex.
#
# **(d)** Newton's method moves from $w$ to $w + v$, where $v$ minimises the quadratic model
# $E(w) + \nabla E(w) \cdot v + \frac12 v^\top H v$. Assuming that $H$ is invertible, show that $Hv = -\nabla E(w)$.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The derivative of $\ln(1+e^{-m})$ is $-e^{-m}/(1+e^{-m}) = -\sigma(-m)$. The margin
# $m_i = y_i\,w\cdot x_i$ has gradient $y_ix_i$. By the chain rule the $i$-th term has gradient
# $-\sigma(-y_is_i)\,y_ix_i$, and $\nabla E$ is the mean of these.
#
# **(b)** First, $\sigma'(t) = e^{-t}/(1+e^{-t})^2 = \sigma(t)\,\sigma(-t)$. So the gradient of
# $\sigma(-y_is_i)$ is $-\sigma(-y_is_i)\,\sigma(y_is_i)\,y_ix_i$, and
#
# $$H = \frac1n\sum_i \sigma(y_is_i)\,\sigma(-y_is_i)\,y_i^2\,x_ix_i^\top = \sum_i D_{ii}\,x_ix_i^\top = X^\top DX .$$
#
# The labels vanish for two reasons: $y_i^2 = 1$, and changing the sign of $y_i$ merely swaps the two
# sigmoids.
#
# **(c)** For any $u$, $u^\top Hu = \sum_i D_{ii}\,(x_i\cdot u)^2 \ge 0$, since every $D_{ii} > 0$. The Hessian
# is positive semidefinite everywhere, so $E$ is convex.
#
# **(d)** As $H$ is symmetric, the model's gradient in $v$ is $\nabla E(w) + Hv$. By (c) an invertible $H$ is
# positive definite, so the model has one minimum, where this gradient is zero:
# $v = -(X^\top DX)^{-1}\nabla E(w)$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: gradient
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 15: The gradient
#
# Implement $\nabla E(w)$ from Question 14(a). It must stay accurate at scores of $\pm 1000$, where $e^{1000}$
# overflows. The function `expit`, imported above, is a safe $\sigma$. Use array operations rather than a
# loop over the rows: Section 7 will call this function more than a million times.
#
# *On paper first:* take rows $(1, 0)$ and $(1, 1)$, labels $(-1, +1)$ and $w = (0, \ln 3)$. Since
# $\sigma(0) = 1/2$ and $\sigma(-\ln 3) = 1/4$, the gradient is $(1/8, -1/8)$.
#
# <details><summary>Hint</summary>
#
# The gradient is a weighted sum of the rows of $X$. Find the $n$ weights first.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def logistic_gradient(w, X, y):
    """Return the (d + 1,) gradient of the mean logistic loss. y: (n,) labels, -1 or +1."""
    # BEGIN SOLUTION
    pull = y * expit(-y * (X @ w))
    return -(X.T @ pull) / len(y)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(logistic_gradient, np):
    from mlcourse.checks import call

    w, X, y = np.array([0, np.log(3)]), np.array([[1.0, 0], [1, 1]]), np.array([-1, 1])
    result, expected = call(logistic_gradient, w=w, X=X, y=y), [0.125, -0.125]
    result.diagnose([0.25, -0.25], expected, "This is n times too large. Is E a sum or a mean?")
    result.diagnose([-0.125, 0.125], expected, "Only the sign differs. A gradient points uphill.")
    result.equals(
        expected, "Print each example's margin and sigmoid, and compare with the paper case."
    )
    result.keeps_inputs()


# %%
# HIDDEN
def test_matches_differences_of_the_loss(logistic_gradient, np):
    from mlcourse.checks import call, seeded

    rng = seeded(117)
    w, X, y = rng.normal(0, 0.5, 4), rng.normal(0, 2, (7, 4)), rng.permutation([1] * 5 + [-1] * 2)
    X[:, 0] = 1
    up, down = (
        np.logaddexp(0, -y * ((w + h * np.eye(4)) @ X.T)).mean(axis=1) for h in (1e-5, -1e-5)
    )
    result = call(logistic_gradient, w=w, X=X, y=y)
    result.equals((up - down) / 2e-5, "Compare with finite differences.", rtol=1e-6, atol=1e-8)
    result.keeps_inputs()


# %%
# HIDDEN
def test_is_exact_at_huge_scores(logistic_gradient, np):
    from mlcourse.checks import call

    w, y = np.array([0.0, 500]), np.array([1, -1, 1, -1, 1])
    X = np.array([[1.0, 2], [1, 2], [1, -3], [1, -2], [1, 0]])
    call(logistic_gradient, w=w, X=X, y=y).equals([-0.1, 1], "Avoid overflow.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: descent
# points: [1, 3]

# %% [markdown]
# ### Exercise 16: Walk downhill
#
# *Gradient descent* starts at $w = 0$ and repeats
#
# $$w \leftarrow w - \eta\, \nabla E(w),$$
#
# with a step size $\eta$ and all the data in every step. Make exactly `steps` updates and return the
# last $w$. The gradient comes in as an argument: call `gradient(w, X, y)`, and not your function from
# Exercise 15. Exercises often work this way, so that one slip costs you points only once.
#
# *On paper first:* if the gradient were $w - (4, 8)$, then $\eta = 0.25$ would lead to $(1, 2)$ and then to
# $(1.75, 3.5)$.
#
# <details><summary>Hint</summary>
#
# Which dimension of `X` tells you how many weights there are?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def fit_logistic(gradient, X, y, eta, steps):
    """Return the (d + 1,) weights after `steps` steps of size eta, starting from zero."""
    # BEGIN SOLUTION
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - eta * gradient(w, X, y)
    return w
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(fit_logistic, np):
    from mlcourse.checks import call

    def toy_gradient(w, X, y):
        return np.asarray(w) - [4, 8]

    X, y = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([-1, 1, 1])
    result = call(fit_logistic, gradient=toy_gradient, X=X, y=y, eta=0.25, steps=2)
    result.diagnose([1, 2], [1.75, 3.5], "This is w after one step. Count your updates.")
    result.equals(
        [1.75, 3.5], "Print w after each step. Do you call the gradient that you are given?"
    )


# %%
# HIDDEN
def test_follows_the_gradient_from_zero(fit_logistic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(118)
    X, y = rng.normal(0, 2, (7, 4)), rng.permutation([1] * 5 + [-1] * 2)
    X[:, 0] = 1
    gradient = reference.logistic_gradient
    for eta, steps in ((0.3, 5), (0.7, 1)):
        result = call(fit_logistic, gradient=gradient, X=X, y=y, eta=eta, steps=steps)
        result.equals(reference.fit_logistic(gradient, X, y, eta, steps), "Follow the update rule.")
        result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("valves", "gradient", "descent"):
    X_day, y_day = draw_valves(256, 0, np.random.default_rng(5))

    fig, ax = plt.subplots(figsize=(5.6, 4.4))
    show_valves(ax, X_day, y_day, r"Gradient descent with $\eta = 0.1$")
    for count, colour, style in (
        (5, plots.ORANGE, ":"),
        (500, plots.GREEN, "--"),
        (10_000, "black", "-"),
    ):
        show_line(
            ax,
            fit_logistic(logistic_gradient, X_day, y_day, 0.1, count),
            f"{count:,} steps",
            colour,
            style,
        )
    ax.legend(loc="upper left")
    plt.show()

# %% [markdown]
# *Look closer.* The early boundaries pass close to the point $(0, 0)$. Which weight must grow for the
# line to leave it?

# %% [raw]
# # BEGIN QUESTION
# name: newton
# points: [1, 2, 1]
# syllabus: {LOG-1: "Derive the gradient and Hessian of the logistic loss, and compute a Newton step from them."}

# %% [markdown]
# ### Exercise 17: Newton's step
#
# Gradient descent uses one step size for all directions. Newton's method lets the curvature choose a
# size for each. Return the diagonal of $D$, as a flat array, and the step $v$ of Question 14(d): the step
# itself, not $w + v$. Get $\nabla E$ from `gradient(w, X, y)`. You may assume that $H$ is invertible, but
# some scores may again be $\pm 1000$.
#
# *On paper first:* the case of Exercise 15 has the diagonal $(1/8, 3/32)$ and
# $H = \frac1{32}\begin{pmatrix} 7 & 3 \\ 3 & 3 \end{pmatrix}$, so $v = (-2, 10/3)$.
#
# <details><summary>Hint</summary>
#
# You need not build the $n \times n$ matrix $D$. What does multiplying by it do to each row of $X$?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def newton_step(gradient, w, X, y):
    """Return (diagonal, v): the (n,) diagonal of D and the (d + 1,) Newton step at w."""
    # BEGIN SOLUTION
    s = X @ w
    diagonal = expit(s) * expit(-s) / len(y)
    hessian = X.T @ (diagonal[:, None] * X)
    return diagonal, -np.linalg.solve(hessian, gradient(w, X, y))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(newton_step, np):
    from mlcourse.checks import call

    def paper_gradient(w, X, y):
        return np.array([0.125, -0.125])

    w, X, y = np.array([0, np.log(3)]), np.array([[1.0, 0], [1, 1]]), np.array([-1, 1])
    result = call(newton_step, gradient=paper_gradient, w=w, X=X, y=y)
    diagonal, v = result.parts(2)
    diagonal.diagnose([1 / 4, 3 / 16], [1 / 8, 3 / 32], "This is n times too large: E is a mean.")
    diagonal.equals([1 / 8, 3 / 32], "Compare each factor with Question 14(b).")
    v.diagnose([2, -10 / 3], [-2, 10 / 3], "Only the sign differs. The step should go downhill.")
    v.equals(
        [-2, 10 / 3], "Print your H and compare it with the paper case. Return v alone, not w + v."
    )
    result.keeps_inputs()


# %%
# HIDDEN
def test_curvature_matches_differences_of_the_gradient(newton_step, np):
    from mlcourse.checks import call, seeded

    rng = seeded(119)
    w, X, y = rng.normal(0, 0.3, 3), rng.normal(0, 2, (9, 3)), rng.permutation([1] * 6 + [-1] * 3)
    X[:, 0] = 1
    gradient = reference.logistic_gradient
    H = np.array([gradient(w + h, X, y) - gradient(w - h, X, y) for h in 1e-5 * np.eye(3)]) / 2e-5
    diagonal, v = call(newton_step, gradient=gradient, w=w, X=X, y=y).parts(2)
    diagonal.equals(reference.newton_step(gradient, w, X, y)[0], "Recheck D.")
    v.equals(np.linalg.solve(H, -gradient(w, X, y)), "Recheck the step.", rtol=1e-6, atol=1e-6)


# %%
# HIDDEN
def test_huge_scores_add_no_curvature(newton_step, np):
    from mlcourse.checks import call

    w, y = np.array([0.0, 2]), np.array([1, -1, 1, 1, -1])
    X = np.array([[1.0, 500], [1, -500], [1, 0.5], [1, -1], [1, 0.25]])
    gradient = reference.logistic_gradient
    result = call(newton_step, gradient=gradient, w=w, X=X, y=y)
    result.equals(reference.newton_step(gradient, w, X, y), "Avoid overflow.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("valves", "gradient", "descent", "newton"):
    X_week, y_week = draw_valves(1024, 0, np.random.default_rng(8))
    newton_path = [np.zeros(3)]
    for _ in range(12):
        newton_path.append(
            newton_path[-1] + newton_step(logistic_gradient, newton_path[-1], X_week, y_week)[1]
        )
    budgets = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000]
    descent_path = [
        fit_logistic(logistic_gradient, X_week, y_week, 0.1, count) for count in budgets
    ]
    newton_losses, descent_losses = (
        np.logaddexp(0, -y_week * (np.array(path) @ X_week.T)).mean(axis=1)
        for path in (newton_path[1:], descent_path)
    )

    fig, ax = plt.subplots()
    ax.plot(budgets, descent_losses, "o-", label=r"gradient descent, $\eta = 0.1$")
    ax.plot(range(1, 13), newton_losses, "s-", label="Newton's method")
    ax.axhline(newton_losses[-1], color=plots.GREY, linestyle=":", label="minimum")
    ax.set(xscale="log", title="Two ways down the same loss, on 1024 valves")
    ax.set(xlabel="steps", ylabel="mean logistic loss $E(w)$", ylim=(0, None))
    ax.legend()
    plt.show()

# %% [markdown]
# *Look closer.* How many steps of gradient descent are five Newton steps worth? Why might you still
# prefer gradient descent if there were a million weights?
#
# The equation for Newton's step looks much like the normal equations. The two bonus items show that
# our contenders are closer relatives than they seem.

# %% [raw]
# # BEGIN QUESTION
# name: newton_regression_rule
# manual: true
# bonus: true
# points: 3
# rubric:
#   - {id: pair, points: 1.5, text: "Gives a valid pair, such as D^(1/2) X with targets yᵢ exp(-yᵢ sᵢ / 2) / sqrt(n), and verifies both identities."}
#   - {id: iterate, points: 0.5, text: "The regression returns the step; adding X~ w to the targets returns the next iterate."}
#   - {id: first, points: 1, text: "At w = 0, D = I/(4n) and the gradient is -X^T y/(2n), so the step is twice the least-squares solution."}

# %% [markdown]
# ### Question 18: Newton's step is a regression (bonus)
#
# **(a)** Find a matrix $\tilde X$ and a vector $\tilde y$ with $\tilde X^\top \tilde X = X^\top D X$ and
# $\tilde X^\top \tilde y = -\nabla E(w)$. Least squares on $(\tilde X, \tilde y)$ then returns $v$. Which targets
# would make it return $w + v$ instead?
#
# **(b)** How is the first Newton step, from $w = 0$, related to the least-squares solution for $(X, y)$?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Every $D_{ii}$ is positive, so take $\tilde X = D^{1/2}X$, which gives $\tilde X^\top\tilde X = X^\top DX$.
# Then $\tilde X^\top\tilde y = \sum_i \sqrt{D_{ii}}\,\tilde y_i\,x_i$, and this matches $-\nabla E$ term by term if
#
# $$\tilde y_i = \frac{y_i\,\sigma(-y_is_i)}{n\sqrt{D_{ii}}}
# = \frac{y_i}{\sqrt n}\sqrt{\frac{\sigma(-y_is_i)}{\sigma(y_is_i)}} = \frac{y_i\,e^{-y_is_i/2}}{\sqrt n}.$$
#
# The normal equations of $(\tilde X, \tilde y)$ are now $Hv = -\nabla E$. Other pairs work too: multiply both
# by any orthogonal matrix. The targets $\tilde y + \tilde Xw$ add $Hw$ to the right-hand side, so they
# return $w + v$.
#
# **(b)** At $w = 0$ every sigmoid is $1/2$, so $D = I/(4n)$ and $\nabla E = -X^\top y/(2n)$. Hence
# $v = 2\,(X^\top X)^{-1}X^\top y$, twice the least-squares solution. After one Newton step, logistic
# regression has exactly the boundary of least squares.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: newton_regression
# bonus: true
# points: [1, 2]
# syllabus: {LOG-2: "Recast a Newton step of logistic regression as a weighted least-squares problem."}

# %% [markdown]
# ### Exercise 19: Logistic regression by least squares (bonus)
#
# Return any pair that satisfies both identities of Question 18(a). The scores will be moderate. The
# figure then trains logistic regression with nothing but this function and your `fit_linear`.
#
# *On paper first:* in the case of Exercises 15 and 17 your pair should give
# $\tilde X^\top \tilde X = \frac1{32}\begin{pmatrix} 7 & 3 \\ 3 & 3 \end{pmatrix}$ and $\tilde X^\top \tilde y = (-1/8, 1/8)$.
#
# <details><summary>Hint</summary>
#
# Settle $\tilde X$ first. Then write both sides of the second identity as sums over examples.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def newton_as_regression(w, X, y):
    """Return (X_tilde, y_tilde), of shapes (m, d + 1) and (m,) for any m that suits you."""
    # BEGIN SOLUTION
    s, n = X @ w, len(y)
    root = np.sqrt(expit(s) * expit(-s) / n)
    return root[:, None] * X, y * np.exp(-y * s / 2) / np.sqrt(n)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(newton_as_regression, np):
    from mlcourse.checks import call

    w, X, y = np.array([0, np.log(3)]), np.array([[1.0, 0], [1, 1]]), np.array([-1, 1])
    matrix, targets = call(newton_as_regression, w=w, X=X, y=y).parts(2)
    A = matrix.array(None, 2)
    matrix.require(
        np.allclose(32 * A.T @ A, [[7, 3], [3, 3]]),
        "X_tilde.T @ X_tilde = [[7, 3], [3, 3]] / 32",
        "Print this product, and compare it with H.",
    )
    targets.require(
        np.allclose(8 * A.T @ targets.array(len(A)), [-1, 1]),
        "X_tilde.T @ y_tilde = [-1, 1] / 8",
        "Print this product, and compare it with minus the gradient.",
    )


# %%
# HIDDEN
def test_normal_equations_are_newtons_equations(newton_as_regression, np):
    from mlcourse.checks import call, seeded

    rng = seeded(120)
    w, X, y = rng.normal(0, 0.3, 3), rng.normal(0, 2, (9, 3)), rng.permutation([1] * 6 + [-1] * 3)
    X[:, 0] = 1
    diagonal, v = reference.newton_step(reference.logistic_gradient, w, X, y)
    result = call(newton_as_regression, w=w, X=X, y=y)
    matrix, targets = result.parts(2)
    A = matrix.array(None, 3)
    b = targets.array(len(A))
    matrix.require(np.allclose(A.T @ A, (X.T * diagonal) @ X), "the first identity", "Recheck H.")
    holds = np.allclose(A.T @ b, -reference.logistic_gradient(w, X, y))
    targets.require(holds, "the second identity", "Recheck the targets.")
    result.require(
        np.allclose(np.linalg.lstsq(A, b)[0], v, atol=1e-6), "Newton's step", "Solve it."
    )


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("valves", "least_squares", "newton_regression"):
    X_week, y_week = draw_valves(1024, 0, np.random.default_rng(8))
    refits = [np.zeros(3)]
    for _ in range(12):
        refits.append(refits[-1] + fit_linear(*newton_as_regression(refits[-1], X_week, y_week)))

    fig, ax = plt.subplots()
    ax.plot(refits, "o-", label=["$w_0$", "$w_1$", "$w_2$"])
    ax.set(
        title="Logistic regression by repeated least squares",
        xlabel="regressions solved",
        ylabel="weight",
    )
    ax.legend()
    plt.show()

# %% [markdown]
# *Look closer.* The weights grow several times over before they settle. Does that mostly move the
# boundary, or mostly change the model's confidence?
#
# ## 6. Two more losses
#
# The recipe of Section 5 is general: choose a loss, differentiate it, step downhill. Before the race,
# we use it twice more.
#
# Suppose first that valves arrive one at a time. *Stochastic gradient descent* (SGD) takes a step
# $w \leftarrow w - \eta \nabla \ell(w)$ on the loss $\ell$ of the newest example alone. A famous early rule of this kind
# is the *Perceptron*, the subject of Lesson 3: if $ys \le 0$ it sets $w \leftarrow w + \eta\, y x$, and otherwise it
# does nothing.

# %% [raw]
# # BEGIN QUESTION
# name: smooth_rule
# manual: true
# points: 6
# rubric:
#   - {id: update, points: 2, text: "Derives w + 2 eta max(0, 1 - ys) y x, with the factor 2 (1 point) and the truncation (1 point)."}
#   - {id: smooth, points: 0.5, text: "Both one-sided derivatives are 0 at ys = 1, so the loss is differentiable there."}
#   - {id: bound, points: 0.5, text: "A mistake has ys <= 0 and so a loss of at least 1; the loss is never negative."}
#   - {id: alike, points: 1, text: "Both rules add a non-negative multiple of y x and skip points with ys >= 1."}
#   - {id: unlike, points: 1, text: "This rule also moves when 0 < ys < 1, and scales its move by the shortfall."}
#   - {id: step, points: 1, text: "From w = 0, eta only rescales the Perceptron's weights, but it changes this rule's predictions."}

# %% [markdown]
# ### Question 20: A smooth Perceptron
#
# For one example with score $s = w \cdot x$, the *squared hinge* loss is $\ell(w) = \max(0,\, 1 - ys)^2$.
#
# **(a)** Derive its SGD update. Is $\ell$ differentiable where $ys = 1$?
#
# **(b)** Show that $\ell$ is never less than the example's 0/1 error.
#
# **(c)** Compare your rule with the Perceptron: in which direction does each move, on which examples,
# and how far? Starting from $w = 0$, does the choice of $\eta > 0$ affect the predictions of either?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** As a function of the margin $m = ys$, the loss has derivative $-2(1-m)$ for $m < 1$ and $0$ for
# $m > 1$. Both one-sided derivatives are $0$ at $m = 1$, so it is differentiable there too. Since
# $\nabla m = yx$, the update is
#
# $$w \leftarrow w + 2\eta\,\max(0,\,1-ys)\,y\,x .$$
#
# **(b)** A wrong prediction has $ys \le 0$, so $\ell \ge 1$. A right one has error $0$, and $\ell \ge 0$.
#
# **(c)** Both rules add a non-negative multiple of $yx$, and both ignore examples with $ys \ge 1$. But the
# Perceptron moves only when $ys \le 0$, always by $\eta\,yx$. The smooth rule also moves on correct examples
# with $0 < ys < 1$, and its move is proportional to the shortfall $1-ys$.
#
# From $w = 0$, changing $\eta$ multiplies all the Perceptron's iterates by one positive constant, which
# changes no sign and so no prediction. The smooth rule compares $ys$ with the fixed number $1$, so the
# scale of $w$ matters: $\eta$ changes which examples cause moves, and how large they are. Too large an
# $\eta$ can even make it diverge.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: smooth_perceptron
# points: [1, 2]
# syllabus: {LOG-3: "Derive the stochastic gradient step for the squared hinge loss and contrast it with the Perceptron."}

# %% [markdown]
# ### Exercise 21: One smooth step
#
# Return the weights after one SGD step on one example, leaving `w` as it was. The figure feeds your
# function examples of every margin and measures how far it moves.
#
# *On paper first:* $w = (0, 0.5)$, $x = (1, 2)$, $y = -1$ and $\eta = 0.1$ give $(-0.4, -0.3)$.
#
# <details><summary>Hint</summary>
#
# The example in the paper case is misclassified. Make up two correctly classified cases, one narrow and one comfortable, and work those too.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def smooth_step(w, x, y, eta):
    """Return the new (d + 1,) weights. w, x: (d + 1,) arrays. y: one label, -1 or +1."""
    # BEGIN SOLUTION
    shortfall = max(0, 1 - y * (w @ x))
    return w + 2 * eta * shortfall * y * x
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(smooth_step, np):
    from mlcourse.checks import call

    result = call(smooth_step, w=np.array([0, 0.5]), x=np.array([1.0, 2]), y=-1, eta=0.1)
    result.diagnose(
        [-0.2, 0.1], [-0.4, -0.3], "The direction is right, the length is not. Differentiate again."
    )
    result.equals(
        [-0.4, -0.3], "Print the margin, then the gradient, and compare with your derivation."
    )
    result.keeps_inputs()


# %%
# HIDDEN
def test_descends_the_loss_at_every_margin(smooth_step, np):
    from mlcourse.checks import call, seeded

    rng = seeded(121)
    for margin, y in ((-1.7, 1), (0.0, -1), (0.4, -1), (0.9, 1), (1.2, 1), (2.5, -1)):
        x, w, eta = np.append(1, rng.normal(0, 2, 3)), rng.normal(size=4), rng.uniform(0.2, 0.4)
        w[0] += y * margin - w @ x
        result = call(smooth_step, w=w, x=x, y=y, eta=eta)
        result.equals(reference.smooth_step(w, x, y, eta), "Try margins on each side of 0 and 1.")
        result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("smooth_perceptron"):
    margins = np.linspace(-1.5, 2.5, 161)
    moves = [smooth_step(np.array([m, 0.0]), np.array([1.0, 0.0]), 1, 1.0)[0] - m for m in margins]

    fig, ax = plt.subplots()
    ax.plot(margins, moves, label="your smooth rule")
    ax.plot([-1.5, 0, 0, 2.5], [1, 1, 0, 0], "--", label="Perceptron")
    ax.set(
        title="How hard one example pushes",
        xlabel="margin $ys$",
        ylabel=r"move, in units of $\eta\, y x$",
    )
    ax.legend()
    plt.show()

# %% [markdown]
# *Look closer.* Add the curve for the logistic loss in your mind, from Question 14(a). Which of the
# three rules would be most upset by one badly mislabelled valve?
#
# Suppose next that the factory wants to know *how* a valve is faulty, so that there are $K$ classes,
# labelled $0, \dots, K-1$. *Softmax regression* gives each class a column of weights, in a matrix $W$ of
# shape $(d+1) \times K$. The scores are $S = XW$, and each row of scores becomes a row of probabilities:
#
# $$P_{ic} = \frac{e^{S_{ic}}}{\sum_{j=0}^{K-1} e^{S_{ij}}}, \qquad E(W) = -\frac1n \sum_{i=1}^n \ln P_{i y_i} .$$

# %% [raw]
# # BEGIN QUESTION
# name: softmax_rule
# manual: true
# points: 4
# rubric:
#   - {id: scores, points: 1.5, text: "Differentiates one example's loss with respect to its scores, getting P_ic - Y_ic."}
#   - {id: chain, points: 1.5, text: "Applies the chain rule through S = X W and takes the mean, to reach X^T (P - Y) / n."}
#   - {id: shift, points: 0.5, text: "A constant added to a row of scores cancels in the softmax."}
#   - {id: columns, points: 0.5, text: "The columns of the gradient sum to zero, because each row of P and of Y sums to 1."}

# %% [markdown]
# ### Question 22: The softmax gradient
#
# Let $Y$ be the $n \times K$ *one-hot* matrix: $Y_{ic}$ is $1$ if $y_i = c$ and $0$ otherwise.
#
# **(a)** Show that $\nabla E(W) = \frac1n X^\top (P - Y)$.
#
# **(b)** Show that adding one constant to a whole row of $S$ leaves $P$ unchanged, and that the $K$ columns
# of the gradient add up to the zero vector.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Example $i$ has the loss $\ell_i = -S_{iy_i} + \ln\sum_j e^{S_{ij}}$, so
#
# $$\frac{\partial\ell_i}{\partial S_{ic}} = -Y_{ic} + \frac{e^{S_{ic}}}{\sum_j e^{S_{ij}}} = P_{ic} - Y_{ic}.$$
#
# The weight $W_{rc}$ enters $\ell_i$ only through $S_{ic} = \sum_r X_{ir}W_{rc}$, with coefficient $X_{ir}$. Hence
# $\partial E/\partial W_{rc} = \frac1n\sum_i X_{ir}(P_{ic} - Y_{ic})$, which is entry $(r, c)$ of $\frac1nX^\top(P-Y)$.
#
# **(b)** Adding $t$ to row $i$ multiplies the numerator and the denominator of $P_{ic}$ by $e^t$, which
# cancels. Every row of $P$ and of $Y$ sums to $1$, so $(P-Y)\mathbf 1 = 0$, and the sum of the gradient's
# columns is $\frac1nX^\top(P-Y)\mathbf 1 = 0$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: softmax
# points: [1, 2, 1]
# syllabus: {LOG-4: "Derive the gradient of softmax regression and compute it without overflow."}

# %% [markdown]
# ### Exercise 23: Softmax without overflow
#
# Return the **mean** loss and its gradient. Take $K$ from the shape of $W$, since a class may be absent
# from the data. Both results must be accurate at scores of $\pm 1000$, even when the true class has
# the low score. You may import from `scipy.special`, but try NumPy alone first.
#
# *On paper first:* take rows $(1, 0)$ and $(1, 2)$, labels $(0, 2)$, $K = 3$ and $W = 0$. Every probability is
# $1/3$, so the loss is $\ln 3$ and the gradient is $\frac16\begin{pmatrix} -1 & 2 & -1 \\ 2 & 2 & -4 \end{pmatrix}$.
#
# <details><summary>Hint</summary>
#
# Question 22(b) lets you shift each row until no exponential can overflow. A probability may still round to 0, so find its logarithm without computing it first.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def softmax_loss(W, X, y):
    """Return (loss, gradient): a number and an array shaped like W.

    W: (d + 1, K). X: (n, d + 1). y: (n,) integer labels from 0 to K - 1.
    """
    # BEGIN SOLUTION
    S = X @ W
    S = S - S.max(axis=1, keepdims=True)
    log_P = S - np.log(np.exp(S).sum(axis=1, keepdims=True))
    Y = np.eye(W.shape[1])[y]
    return -np.sum(Y * log_P) / len(y), X.T @ (np.exp(log_P) - Y) / len(y)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(softmax_loss, np):
    from mlcourse.checks import call

    result = call(
        softmax_loss, W=np.zeros((2, 3)), X=np.array([[1.0, 0], [1, 2]]), y=np.array([0, 2])
    )
    loss, gradient = result.parts(2)
    loss.diagnose(np.log(9), np.log(3), "This is n times too large. Is E a sum or a mean?")
    loss.equals(np.log(3), "Print P. Each of its rows should add up to 1.")
    gradient.equals(
        np.array([[-1, 2, -1], [2, 2, -4]]) / 6,
        "Print P and Y, and compare them with the paper case.",
    )
    result.keeps_inputs()


# %%
# HIDDEN
def test_matches_the_definition_with_a_class_absent(softmax_loss, np):
    from mlcourse.checks import call, seeded

    rng = seeded(122)
    W, X, y = (
        rng.normal(0, 0.5, (3, 5)),
        rng.normal(0, 2, (7, 3)),
        rng.permutation([0, 0, 0, 1, 3, 3, 1]),
    )
    X[:, 0] = 1

    def losses(stack):
        S = X @ stack
        return np.mean(np.logaddexp.reduce(S, axis=-1) - S[..., np.arange(7), y], axis=-1)

    nudges = 1e-5 * np.eye(15).reshape(3, 5, 3, 5)
    differences = (losses(W + nudges) - losses(W - nudges)) / 2e-5
    result = call(softmax_loss, W=W, X=X, y=y)
    result.equals(
        (losses(W), differences), "Compare with finite differences.", rtol=1e-6, atol=1e-8
    )
    result.keeps_inputs()


# %%
# HIDDEN
def test_is_exact_at_huge_scores(softmax_loss, np):
    from mlcourse.checks import call

    W, y = np.array([[0.0, 1, -1], [500, 0, -500]]), np.array([2, 2, 1, 0])
    X = np.array([[1.0, 2], [1, -2], [1, 0], [1, 2]])
    call(softmax_loss, W=W, X=X, y=y).equals(reference.softmax_loss(W, X, y), "Avoid overflow.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("softmax"):
    kinds = np.repeat([0, 1, 2], 80)
    spots = np.array([[3, 2], [5, 0], [5.5, 3]])[kinds] + np.random.default_rng(9).normal(
        0, 0.7, (240, 2)
    )
    X_kinds = np.insert(spots, 0, 1, axis=1)

    def flat_loss(weights):
        value, slopes = softmax_loss(weights.reshape(3, 3), X_kinds, kinds)
        return value, np.ravel(slopes)

    W_kinds = minimize(flat_loss, np.zeros(9), jac=True).x.reshape(3, 3)
    mesh = np.stack(np.meshgrid(np.linspace(0, 8, 400), np.linspace(-2.5, 5.5, 400)), axis=-1)
    likeliest = np.argmax(W_kinds[0] + mesh @ W_kinds[1:], axis=-1)

    fig, ax = plt.subplots(figsize=(5.6, 4.4))
    colours = [plots.RED, plots.BLUE, plots.GREEN]
    for kind, name in enumerate(["sound", "leaking", "sticking"]):
        ax.contourf(
            mesh[..., 0],
            mesh[..., 1],
            likeliest == kind,
            [0.5, 1.5],
            colors=colours[kind],
            alpha=0.15,
        )
        ax.scatter(
            *spots[kinds == kind].T, 16, colours[kind], marker="^os"[kind], label=f"{kind}: {name}"
        )
    ax.set(
        title="Your loss, minimised by SciPy: the likeliest class",
        xlabel="reading $x_1$",
        ylabel="reading $x_2$",
    )
    ax.legend(loc="lower left")
    plt.show()

# %% [markdown]
# *Look closer.* Why are the three boundaries straight, and why do they meet in one point?
#
# ## 7. The race
#
# One data set proves little, since either method may be lucky. So we run 128 days of production. Each
# day both methods train on the same 256 valves, and are tested on the same 4096 fresh ones. Logistic
# regression gets 500 steps of gradient descent with $\eta = 0.1$.

# %% [raw]
# # BEGIN QUESTION
# name: race
# points: [1, 1, 3, 3]
# syllabus: {OUT-3: "Compare the test errors of least squares and logistic regression on the same data over many seeded runs."}

# %% [markdown]
# ### Exercise 24: Run the experiment
#
# For each seed, make one generator with `np.random.default_rng(seed)`, and use it for two calls of
# `draw(n, k, rng)`: a test set of `n_test` valves with **no** prototypes, and a training set of `n_train`
# valves plus `k` prototypes. Either order is accepted, but if the test set comes first it stays the same
# when `k` changes. Fit `linear(X, y)` and `logistic(X, y)`, which return weights, to the whole training set.
# Turn scores into labels with `classify(scores)`. Record one row:
#
# | Column | Method | Measure | Data |
# |---|---|---|---|
# | 0 | linear | mean squared error of the scores | training, prototypes included |
# | 1 | linear | 0/1 error, as a fraction | training, prototypes included |
# | 2 | linear | 0/1 error, as a fraction | test |
# | 3 | logistic | 0/1 error, as a fraction | test |
#
# *On paper first:* scores $(-2, -1, 1)$ against labels $(-1, +1, +1)$ have a mean squared error of $5/3$ and a
# 0/1 error of $1/3$.
#
# <details><summary>Hint</summary>
#
# The mean of a Boolean array is the fraction of it that is true. Think about which lines belong inside the loop.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def run_race(draw, linear, logistic, classify, n_train, n_test, k, seeds):
    """Return a (len(seeds), 4) array with one row of errors for each seed, in order."""
    # BEGIN SOLUTION
    rows = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        X_test, y_test = draw(n_test, 0, rng)
        X, y = draw(n_train, k, rng)
        w_linear, w_logistic = linear(X, y), logistic(X, y)
        squared = np.mean((X @ w_linear - y) ** 2)
        training = np.mean(classify(X @ w_linear) != y)
        tests = [np.mean(classify(X_test @ w) != y_test) for w in (w_linear, w_logistic)]
        rows.append([squared, training, *tests])
    return np.array(rows)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_one_day_in_a_toy_factory(run_race, np):
    from mlcourse.checks import call

    def first_rows(n, k, rng):
        table = np.array([[1.0, -2], [1, -1], [1, 1], [1, 2], [1, 3]])
        return table[: n + k], np.array([-1, 1, 1, -1, 1])[: n + k]

    result = call(
        run_race,
        draw=first_rows,
        linear=lambda X, y: np.array([0.0, 1]),
        logistic=lambda X, y: np.array([1.5, 1]),
        classify=lambda scores: np.sign(scores),
        n_train=2,
        n_test=4,
        k=1,
        seeds=[0],
    )
    expected = [[5 / 3, 1 / 3, 1 / 2, 1 / 4]]
    result.diagnose([[5 / 3, 1 / 3, 2 / 5, 1 / 5]], expected, "Your test set holds a prototype.")
    result.equals(
        expected,
        "This toy draws the first n + k of x1 = (-2, -1, 1, 2, 3), y = (-1, 1, 1, -1, 1), and its "
        "fits return (0, 1) and (1.5, 1). Work out the first column that differs.",
    )


# %%
def test_every_data_set_is_fresh(run_race, np):
    from mlcourse.checks import call

    first_numbers = []

    def watched_draw(n, k, rng):
        first_numbers.append(rng.random())
        return np.ones((n + k, 2)), np.ones(n + k)

    result = call(
        run_race,
        draw=watched_draw,
        linear=lambda X, y: np.ones(2),
        logistic=lambda X, y: np.ones(2),
        classify=lambda scores: np.sign(scores),
        n_train=2,
        n_test=3,
        k=0,
        seeds=[7, 8],
    )
    result.array(2, 4)
    result.require(
        len(first_numbers) == len(set(first_numbers)) == 4,
        "four calls of draw, each with different random numbers",
        "Make one generator for each seed, and pass it to both of that day's draws.",
    )


# %%
# HIDDEN
def test_rows_hold_the_errors_of_each_days_data(run_race, np):
    from mlcourse.checks import call, seeded

    inputs, drawn = seeded(123), {}

    def draw(n, k, rng):
        X, y = inputs.normal(0.3, 1, (n + k, 3)), inputs.choice([-1, 1], n + k, p=[0.4, 0.6])
        X[:, 0] = 1
        drawn.setdefault((n, k), []).append((X.copy(), y.copy()))
        return X, y

    def linear(X, y):
        return reference.fit_linear(X, y)

    def logistic(X, y):
        return reference.fit_linear(X, y)[::-1] * [0.1, -3, 2]

    result = call(
        run_race,
        draw=draw,
        linear=linear,
        logistic=logistic,
        classify=reference.predict,
        n_train=18,
        n_test=101,
        k=5,
        seeds=[3, 4],
    )
    counts = {sizes: len(sets) for sizes, sets in drawn.items()}
    result.require(
        counts == {(18, 5): 2, (101, 0): 2},
        "one training and one clean test set a day",
        "Recheck the draws.",
    )

    def replay(n, k, rng):
        return drawn[n, k].pop(0)

    expected = reference.run_race(replay, linear, logistic, reference.predict, 18, 101, 5, [3, 4])
    result.equals(expected, "Recheck each column.")


# %%
# HIDDEN
def test_each_row_depends_on_its_own_seed_alone(run_race, np):
    from mlcourse.checks import call, seeded

    first_numbers = set()

    def draw(n, k, rng):
        X = rng.normal(size=(n + k, 2))
        first_numbers.add(X[0, 0])
        X[:, 0] = 1
        return X, rng.choice([-1, 1], n + k)

    def fit(X, y):
        return np.asarray(y) @ X / len(y)

    a, b = seeded(124).integers([500, 100], [900, 400]).tolist()
    sizes = {"n_train": 9, "n_test": 31, "k": 2, "seeds": [a, b, a]}
    result = call(
        run_race, draw=draw, linear=fit, logistic=fit, classify=reference.predict, **sizes
    )
    rows = result.array(3, 4)
    result.require(
        len(first_numbers) == 4, "fresh data for each seed and each set", "Use each seed once."
    )
    holds = np.allclose(rows[0], rows[2]) and rows[0, 0] != rows[1, 0]
    result.require(holds, "equal rows for equal seeds only", "Use each seed.")
    result.require(
        np.allclose(rows[:, 2], rows[:, 3]), "equal errors for equal methods", "Share the data."
    )


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("warm_up", "valves", "least_squares", "gradient", "descent", "race"):

    def race_128_days(k, steps):
        def logistic(X, y):
            return fit_logistic(logistic_gradient, X, y, 0.1, steps)

        days = plots.progress(range(128), f"{k} prototypes, {steps:,} steps")
        return np.vstack(
            [
                run_race(draw_valves, fit_linear, logistic, predict, 256, 4096, k, [day])
                for day in days
            ]
        )

    clean = race_128_days(0, 500)

    fig, (left, right) = plt.subplots(1, 2, figsize=(9.6, 3.6))
    left.hist(clean[:, 0], 16, edgecolor="white")
    right.hist(clean[:, 1], (np.arange(256 * clean[:, 1].max() + 2) - 0.5) / 256, edgecolor="white")
    for ax, column, name in ((left, 0, "mean squared error"), (right, 1, "0/1 error")):
        middle = np.median(clean[:, column])
        ax.axvline(middle, color=plots.RED, label=f"median {middle:.3f}")
        ax.set(title=f"Least squares: {name}", xlabel=f"{name} on the training set", ylabel="days")
        ax.locator_params(axis="y", integer=True)
        ax.legend()
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: two_errors
# manual: true
# points: 3
# rubric:
#   - {id: medians, points: 1, text: "Reports both medians from the student's own figure (about 0.20 and 0.02 with correct code)."}
#   - {id: bound, points: 1, text: "A misclassified example has a squared error of at least 1, so the 0/1 error is at most the mean squared error."}
#   - {id: gap, points: 1, text: "The gap is large because correctly classified examples also pay whenever their score is not exactly their label."}
# syllabus:
#   OUT-1: "Measure how the squared training error of least squares varies from one data set to the next."
#   OUT-2: "Measure the 0/1 training error of the same weights, and relate it to their squared error."

# %% [markdown]
# ### Question 25: One fit, two errors
#
# Both histograms describe the same weights on the same data. Report the two medians. Prove that the
# 0/1 error can never exceed the mean squared error, and explain why it is so much smaller here. The
# histogram of scores after Exercise 7 may help.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# The median of the mean squared error is about $0.20$, and that of the 0/1 error about $0.02$.
#
# Since $y^2 = 1$, an example's squared error is $(s-y)^2 = (1-ys)^2$. A misclassified example has $ys \le 0$,
# so its squared error is at least $1$, which is its 0/1 error. Any other has 0/1 error $0$, and a square
# is never negative. Averaging over the examples gives the bound.
#
# It is loose because the 0/1 error looks only at the sign of a score, whereas the squared error charges
# for every departure from $\pm1$. Each class's scores are spread widely around its label, so the 98% of
# valves that are classified correctly contribute most of the squared error.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# Now the engineer arrives with the sixteen prototypes. They join each day's training set; the test
# sets stay ordinary. **Before you run the next cell, predict** what will happen to each method.
#
# The third panel repeats the second with twenty times as many steps of gradient descent, and takes
# about twenty seconds.

# %%
if grader.ready("warm_up", "valves", "least_squares", "gradient", "descent", "race"):
    contaminated, patient = race_128_days(16, 500), race_128_days(16, 10_000)
    races = {
        "No prototypes, 500 steps": clean,
        "16 prototypes, 500 steps": contaminated,
        "16 prototypes, 10,000 steps": patient,
    }
    limits = (0.01, 1.05 * max(errors[:, 2:].max() for errors in races.values()))

    fig, axes = plt.subplots(1, 3, figsize=(11, 4), sharex=True, sharey=True)
    print(f"\n{'Median test error':<30}{'least squares':>14}{'logistic':>10}")
    for ax, (name, errors) in zip(axes, races.items()):
        medians = np.median(errors[:, 2:], axis=0)
        print(f"{name:<30}{medians[0]:>14.4f}{medians[1]:>10.4f}")
        ax.scatter(errors[:, 2], errors[:, 3], 14, alpha=0.6, label="one day")
        ax.plot(
            *medians, "P", color=plots.RED, markeredgecolor="white", markersize=11, label="medians"
        )
        ax.plot(limits, limits, ":", color=plots.GREY, label="a tie")
        ax.set(
            title=name,
            xlabel="test error of least squares",
            xlim=limits,
            ylim=limits,
            aspect="equal",
        )
    axes[0].set_ylabel("test error of logistic regression")
    axes[0].legend(loc="lower right")
    plt.show()

# %% [markdown]
# Here is one day in close-up. Use the slider to add more prototypes, or to take them away.

# %%
if grader.ready("valves", "least_squares", "gradient", "descent"):
    X_all, y_all = draw_valves(256, 128, np.random.default_rng(5))

    def brief_logistic(X, y):
        return fit_logistic(logistic_gradient, X, y, 0.1, 500)

    methods = {"Least squares": fit_linear, "Logistic regression, 500 steps": brief_logistic}

    def show_prototypes(k):
        X, y = X_all[: 256 + k], y_all[: 256 + k]
        fig, axes = plt.subplots(1, 2, figsize=(9.6, 4.2))
        for ax, (name, fit) in zip(axes, methods.items()):
            show_valves(ax, X, y, name)
            show_line(ax, fit(X[:256], y[:256]), "no prototypes", plots.GREEN)
            show_line(ax, fit(X, y), f"{k} prototypes", "black", "--")
        axes[0].legend(loc="upper center")

    show_prototypes(16)
    plt.show()
    print("The score of a typical prototype, from weights that were trained without any:")
    for name, fit in methods.items():
        print(f"{name:>32}: {np.dot(fit(X_all[:256], y_all[:256]), [1, 0, 6]):.1f}")
    plots.slider(show_prototypes, "prototypes", [0, 1, 2, 4, 8, 16, 32, 64, 128], 64)

# %% [raw]
# # BEGIN QUESTION
# name: outliers
# manual: true
# points: 7
# rubric:
#   - {id: observed, points: 1, text: "From the medians: the prototypes make least squares worse and leave logistic regression almost unchanged."}
#   - {id: squared, points: 2, text: "The prototypes lie far out on the correct side (1 point); squared loss punishes margins above 1, so the fit moves to lower their scores (1 point)."}
#   - {id: logistic, points: 1, text: "At a large margin the logistic loss and its gradient are almost zero."}
#   - {id: unconverged, points: 2, text: "At 500 steps logistic regression is the less accurate in both settings (1 point), because descent has not converged, as the longer run or Newton's method shows (1 point)."}
#   - {id: other_cases, points: 1, text: "The squared hinge ignores the prototypes (half a point); mislabelled ones would move logistic regression too (half a point)."}
# syllabus: {OUT-4: "Explain from their losses how least squares and logistic regression respond to correctly labelled outliers."}

# %% [markdown]
# ### Question 26: Sixteen easy examples
#
# **(a)** What do the prototypes do to each method's test error? Quote your medians.
#
# **(b)** Explain both outcomes. Write each method's loss on one example as a function of the margin $ys$,
# and consider where the prototypes fall.
#
# **(c)** A colleague sums up the first two panels: "Logistic regression is the more accurate method."
# Is that what they show? Account for the ranking that you see, with evidence from this notebook.
#
# **(d)** Predict, with a reason, how the squared hinge loss of Question 20 would react to the prototypes,
# and how logistic regression would react if they had been labelled $-1$ by mistake.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The median test error of least squares rises from about $0.024$ to about $0.028$. That of logistic
# regression stays at about $0.035$.
#
# **(b)** With $m = ys$, the squared loss is $(1-m)^2$. It is least at $m = 1$ and grows on *both* sides, so
# it punishes a score for being too right. The prototypes lie far out on the correct side, with a margin
# of about $3.5$ under the clean fit. Each costs about $6$, against $0.2$ for an average valve, so the fit
# changes to lower their scores. That swings the boundary round, and costs accuracy where
# the classes meet. The logistic loss $\ln(1+e^{-m})$ only falls as $m$ grows, and an example's weight in the
# gradient is $\sigma(-m) \approx e^{-m}$. At the prototypes' margin, about $19$, both are practically zero.
#
# **(c)** No. In both panels most days lie above the diagonal: at 500 steps logistic regression is the *less*
# accurate method, although it is the one that the prototypes leave alone. The fault lies with the
# optimiser. The figure after Exercise 17 shows the loss still well above its minimum at 500 steps, and
# the bias in particular has barely grown. With 10,000 steps the median falls to about $0.026$ and beats
# least squares on the contaminated data. The Bayes error is over $0.021$, so on clean data least squares
# leaves very little to win. Being robust and being accurate are separate claims.
#
# **(d)** The squared hinge and its gradient are exactly zero for $m \ge 1$, so the prototypes would not move
# its minimiser. Labelled $-1$, they would have large *negative* margins. There the logistic loss grows
# like $|m|$ and $\sigma(-m) \approx 1$, so each would pull with full weight and the boundary would move.
# Logistic regression ignores only those outliers that are on the correct side.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## What you now know
#
# - How to get from a probability and two costs to a decision, and what noisy labels do to a measured error.
# - How to solve least squares, with data or with integrals, and how its solution follows a change of units.
# - How to go from a loss to its gradient, its curvature and a training rule, for two classes or many.
# - How to compare methods on shared data over many seeds, and how to track down the cause of
#   a surprising result.
#
# We took it on trust that gradient descent reaches the bottom in the end. Lesson 2 proves when it does,
# and says how many steps it needs.
