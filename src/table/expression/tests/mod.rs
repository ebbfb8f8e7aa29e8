mod columns;
mod seeded;
