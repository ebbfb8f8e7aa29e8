mod columns;
mod seeded;
mod slow;
mod strategies;
mod terms;
