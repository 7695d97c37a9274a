"""Evaluates the LaTeX of the Steps page, so that a test can hold what is printed against what is computed."""

import re

import numpy as np

_TOKEN = re.compile(r"\\sum_\{k \\in K\}|\\max_\{k \\in K\}|\|K\||\\text\{\w+\}_k|\\bar\{x\}_k|\\sum_[kl]|\\max_k"
                    r"|[a-zA-Z]_\{\w+\}|[a-zA-Z]_\w|\\[a-z]+|[\d.]+|\S")  # fmt: skip
_CLOSERS = {"(": ")", "{": "}", "[": "]", "|": "|"}


def evaluate(latex, symbols):
    """`symbols` has an array over the columns, or a number, for each name; and under "K", the columns of that set."""
    reader = _Reader(_TOKEN.findall(latex.replace(r"\left", "").replace(r"\right", "")), symbols)
    with np.errstate(invalid="ignore", divide="ignore"):
        value = reader.expression(None)
    assert not reader.tokens, reader.tokens
    return value


class _Reader:
    def __init__(self, tokens, symbols):
        self.tokens, self.symbols = tokens, symbols

    def next_is(self, *tokens):
        return bool(self.tokens) and self.tokens[0] in tokens

    def expression(self, closer):
        value = self.product(closer)
        while self.next_is("+", "-"):
            value = value + {"+": 1, "-": -1}[self.tokens.pop(0)] * self.product(closer)
        if self.next_is(">", r"\ne"):
            compare = {">": np.greater, r"\ne": np.not_equal}[self.tokens.pop(0)]
            value = 1.0 * compare(value, self.expression(closer))
        return value

    def product(self, closer):
        value = self.factor(closer)
        while self.tokens and not self.next_is(closer, "+", "-", ">", r"\ne"):
            value = value * self.factor(closer)
        return value

    def factor(self, closer):
        value = self.atom(closer)
        if self.next_is("^"):
            self.tokens.pop(0)
            value = value ** self.atom(closer)
        return value

    def atom(self, closer):
        token = self.tokens.pop(0)
        if token in _CLOSERS:
            value = self.expression(_CLOSERS[token])
            assert self.tokens.pop(0) == _CLOSERS[token]
            return np.abs(value) if token == "|" else value
        if token.startswith((r"\sum", r"\max")):
            terms = self.product(closer)
            return (np.sum if "sum" in token else np.max)(terms[self.symbols["K"]] if "K" in token else terms)
        if token == r"\frac":
            return self.atom(closer) / self.atom(closer)
        if token in (r"\sqrt", r"\ln"):
            return (np.sqrt if token == r"\sqrt" else np.log)(self.atom(closer))
        if token == "|K|":
            return self.symbols["K"].sum()
        return float(token) if token[0].isdigit() else self.symbols[token]
