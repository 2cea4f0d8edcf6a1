"""Letters and their marks."""

# Of the Latin, Cyrillic, Greek, Georgian and Armenian alphabets.
VOWELS = "aeiouyæøœıəɛɔɨʉаеиоуыэюяієәөүұъѣѫѧαεηιουωაეიოუաեէըիոօ"
