"""Exercises that check themselves, and multiple-choice questions: one file of each per chapter."""

from .chapter import Practice
from .exercise import Exercise
from .question import Question

__all__ = ["Exercise", "Practice", "Question"]
