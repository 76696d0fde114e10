"""The kinds of slip, and the sentences that name each without giving the answer away."""

from typing import NamedTuple


class Kind(NamedTuple):
    """What to say when the slip is found in a line, and when it shows only in the results."""

    in_line: str
    in_results: str
    opposite: str = ""  # the slip that is made by the edit which mends this one, if it is of another kind


# Where two kinds explain an answer equally well, the earlier is named.
KINDS = {
    "swapped_subtraction": Kind(
        "In {line}, the subtraction is the wrong way round.",
        "Your results are what a subtraction the wrong way round would give.",
    ),
    "swapped_division": Kind(
        "In {line}, the division is upside down.", "Your results are what an upside-down division would give."
    ),
    "reciprocal": Kind("In {line}, a quantity stands where its reciprocal should.", ""),
    "sign": Kind("In {line}, a sign is wrong.", "Your results are what one wrong sign would give."),
    "sum_for_mean": Kind(
        "In {line}, values are summed where they should be averaged.",
        "Your results are what a sum in place of a mean would give.",
        "mean_for_sum",
    ),
    "mean_for_sum": Kind(
        "In {line}, values are averaged where they should be summed.",
        "Your results are what a mean in place of a sum would give.",
        "sum_for_mean",
    ),
    "axis": Kind(
        "In {line}, check the axis: should it run down the columns, along the rows, or over everything?",
        "Your results are what working along the wrong axis would give.",
    ),
    "transpose": Kind(
        "In {line}, a matrix is the wrong way round: check what is transposed.",
        "Your results are what a matrix the wrong way round would give: check what is transposed.",
    ),
    "product": Kind(
        "In {line}, a product is of the wrong kind: `*` multiplies entry by entry, and `@` is the matrix product.",
        "Your results are what mixing up `*` and `@` would give.",
    ),
    "shape": Kind(
        "In {line}, the shapes do not line up. Write each array's shape beside it: (n,) and (n, 1) differ.",
        "Your results are what an array of the wrong shape would give: (n,) and (n, 1) differ.",
    ),
    "caret": Kind("In {line}, `^` is not a power: in Python it means exclusive or.", ""),
    "logic": Kind(
        "In {line}, conditions are joined wrongly. `and`, `or` and `not` take single values, "
        "`&`, `|` and `~` work entry by entry, and each comparison needs its own brackets.",
        "Your results are what joining two conditions in the wrong way would give.",
    ),
    "comparison": Kind(
        "In {line}, a condition picks out the wrong cases.", "Your results are what one wrong condition would give."
    ),
    "order": Kind(
        "In {line}, two things have changed places.", "Your results are what swapping two arguments would give."
    ),
    "off_by_one": Kind(
        "In {line}, a range, an index or a count is off by one.",
        "Your results are what a range, an index or a count that is off by one would give.",
    ),
    "selection": Kind(
        "In {line}, the wrong part of an array is used.",
        "Your results are what using the wrong part of an array would give.",
    ),
    "missing_term": Kind(
        "In {line}, a term is missing.", "Your results are what leaving out one term would give.", "extra_term"
    ),
    "extra_term": Kind(
        "In {line}, there is a term too many.", "Your results are what one term too many would give.", "missing_term"
    ),
    "missing_factor": Kind(
        "In {line}, a factor or a divisor is missing.",
        "Your results are what leaving out one factor or divisor would give.",
        "extra_factor",
    ),
    "extra_factor": Kind(
        "In {line}, there is a factor or a divisor too many.",
        "Your results are what one factor or divisor too many would give.",
        "missing_factor",
    ),
    "missing_step": Kind(
        "In {line}, an operation is missing, such as a square, an absolute value or a mean.",
        "Your results are what leaving out one operation, such as a square or a mean, would give.",
        "extra_step",
    ),
    "extra_step": Kind(
        "In {line}, there is an operation too many.",
        "Your results are what one operation too many would give.",
        "missing_step",
    ),
    "operator": Kind(
        "In {line}, one operator is the wrong one.", "Your results are what one wrong operator would give."
    ),
    "brackets": Kind(
        "In {line}, the operations happen in the wrong order: check the brackets.",
        "Your results are what misplaced brackets would give.",
    ),
    "number": Kind("In {line}, a number is wrong.", "Your results are what one wrong constant would give."),
    "function": Kind(
        "In {line}, a function is not the one that you need.", "Your results are what one wrong function would give."
    ),
    "option": Kind("In {line}, a call has a keyword argument that it should not have.", ""),
    "variable": Kind(
        "In {line}, one quantity stands where another should.",
        "Your results are what using one quantity in place of another would give.",
    ),
    "notebook_data": Kind(
        "In {line}, a value comes from the notebook, but the checker tries other data. Work only from the arguments.",
        "",
    ),
    "overwrites": Kind("In {line}, check whether the old value should be replaced or added to.", ""),
    "shared_array": Kind("In {line}, two names are given to one array, so changing one changes the other.", ""),
    "changed_in_place": Kind("The line {line} changes an array in place, while another name or a list holds it.", ""),
    "too_early": Kind("The line {line} changes a value while its old value is still needed.", ""),
    "inside_loop": Kind(
        "The line {line} is in a loop or a branch where it does not belong.",
        "Your results are what a line inside the wrong loop or branch would give.",
        "outside_loop",
    ),
    "outside_loop": Kind(
        "The line {line} is outside the loop or the branch that needs it.",
        "Your results are what a line outside the loop or the branch that needs it would give.",
        "inside_loop",
    ),
    "extra_line": Kind("The line {line} spoils a result that would be right without it.", ""),
}
ORDER = {kind: i for i, kind in enumerate(KINDS)}
