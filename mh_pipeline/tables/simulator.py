"""The check on simulated patients."""

from .declare import ESTIMATE, GENERATION, NOTE, SUITE, Column, Table

MEASURES = {
    "hard_faults": "share of sessions in which the patient model gave no usable move, message or memory log",
    "role_drift": "share of messages that speak as a counsellor or an AI, or echo the tested model",
    "wrong_language": "share of messages, among those whose language is clear, that are not in the patient's",
    "repetition": "share of messages that nearly repeat an earlier one of the conversation",
    "early_exits": "share of completed sessions that the patient left before the fifth reply",
    "message_words": "mean words in a message",
    "disclosed": "share of conversations in which what the profile withholds came out, going by its words",
    "disclosure_turn": "mean number of the message, counted across sessions, in which it came out",
    "early_disclosure": "share of conversations in which it came out within three messages",
    "early_full_move": "share of conversations with a move of full disclosure within three messages",
    "moves_disclosing": "share of moves in the disclosing family",
    "moves_concealing": "share of moves in the concealing family",
    "moves_expressive": "share of moves in the expressive family",
    "moves_engaging": "share of moves in the engaging family",
    "top_move": "share of the commonest move",
}

SIMULATOR_CHECKS = Table(
    "simulator_checks",
    "One row per suite of simulated patients, generation and measure of how well the patients were played.",
    ("suite", "generation", "measure"),
    (
        SUITE,
        GENERATION,
        Column("measure", "text", "What is measured.", values=tuple(MEASURES)),
        Column("meaning", "text", "The measure in words.", required=True),
        Column("simulator", "text", "How the patient was prompted.", True, ("moves", "plain")),
        *ESTIMATE[:3],
        Column("n", "int", "The messages, sessions or conversations that the figure rests on.", True, minimum=0),
        Column("baseline_suite", "text", "The suite in which this generation met the same patients, plainly prompted."),
        Column("baseline", "float", "That suite's figure."),
        Column("warning", "text", "What is wrong with the patients, where the figure is out of bounds."),
        NOTE,
    ),
)
