def add(left, right):
    return left - right


def mean(values):
    total = 0
    for value in values:
        total = add(total, value)
    return total / len(values)
