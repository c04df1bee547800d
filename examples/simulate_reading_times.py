"""Write a sheet of SIMULATED reading times, with one word in each row. Nobody read these stories.

    python examples/simulate_reading_times.py SHEET [--lm NAME]

A time is the participant's own pace, plus 4 ms a character, 3 ms a bit of the word's surprisal and
2 ms a bit of the previous word's, plus noise. With a language model, it also has 2 ms a bit of that
model's surprisal, and 1 ms a bit of the previous word's.
"""

import argparse
import random

import pandas as pd

import gardenpath

PARTICIPANTS = 30
STORIES = {
    "ferry": "The last ferry left at nine. Anna didn't see it go, because she was looking for her "
    "ticket under a bench. A man who had been selling coffee offered her a ride in his boat. "
    "They reached the island long before the ferry did, and she never found the ticket.",
    "clock": "Nobody in the village could remember when the clock had stopped. One spring, a girl "
    "climbed the tower with a can of oil. The bell rang at noon the next day, and the baker "
    "dropped a whole tray of bread. Now everyone complains that they are late.",
}


def main() -> None:
    options = argparse.ArgumentParser(description="Simulate reading times.")
    options.add_argument("sheet")
    options.add_argument("--lm", metavar="NAME", help="a language model")
    arguments = options.parse_args()
    parser, noise = gardenpath.load("english-incremental"), random.Random(1)
    scored = {
        item: parser.surprisal(story.split(), unit="region", lm=arguments.lm)
        for item, story in STORIES.items()
    }
    rows = []
    for participant in range(1, PARTICIPANTS + 1):
        pace = noise.gauss(250, 30)
        for item, words in scored.items():
            spillover = 0.0
            for position, word in enumerate(words, 1):
                ours, theirs = word["surprisal"], word.get("lm_surprisal", 0)
                time = pace + 4 * len(word["token"]) + 3 * ours + 2 * theirs + spillover
                rows.append((participant, item, position, word["token"], noise.gauss(time, 40)))
                spillover = 2 * ours + theirs
    columns = ["participant", "item", "position", "word", "simulated_rt"]
    pd.DataFrame(rows, columns=columns).to_csv(arguments.sheet, index=False, float_format="%.0f")


if __name__ == "__main__":
    main()
