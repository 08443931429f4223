"""finance_bot and summary_bot. They read, and they yield steps; they store nothing and decide nothing."""
