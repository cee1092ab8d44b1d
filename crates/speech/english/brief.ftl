# A brief in English: its headings, its lines, and what a character says of themselves.

brief-character = Who I am
brief-feelings = What I feel
brief-wants = What I want
brief-listener = How I stand with you
brief-topic = What I would say on this
brief-people = Who matters to me
brief-news = What I have to tell

brief-open = - { $line }
brief-secret = - (A secret, which I keep to myself.) { $line }
brief-lie = - (A lie, which I tell as true.) { $line }

self-name = my name is { $who }
self-trade = my calling is that of { $topic }
self-age = I am { $count } { $count ->
    [one] year
   *[other] years
} old
self-home = I live at { $place }
self-work = I work at { $place }

trait-high = I have a good deal of { $topic }
trait-low = I have little { $topic }
trait-high-agreeableness = I am kind, and slow to quarrel
trait-low-agreeableness = I am prickly, and quick to quarrel
trait-high-conscientiousness = I am careful and dutiful
trait-low-conscientiousness = I cut corners
trait-high-extraversion = I love company
trait-low-extraversion = I keep to myself
trait-high-neuroticism = I am a worrier
trait-low-neuroticism = little rattles me
trait-high-openness = I am curious about anything new
trait-low-openness = I am set in my ways

somewhat = { $level ->
    [high] very
   *[low] somewhat
}
feels = I feel { $level ->
    [high] a great deal of
   *[low] some
} { $topic }
feels-anger = I am { somewhat } angry
feels-fear = I am { somewhat } afraid
feels-sadness = I am { somewhat } sad
feels-happiness = I am { somewhat } happy
feels-disgust = I am { somewhat } disgusted
feels-surprise = I am { somewhat } surprised
needs = I must do something about my { $topic }
needs-hunger = I am hungry
needs-rest = I am tired
wants = I need { $what }

