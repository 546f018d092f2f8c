const LOAN_DAYS = 14;

/** Dates are YYYY-MM-DD. The library is shut on Sundays, so those loans run to Monday. */
export function dueOn(lentOn) {
  const day = new Date(`${lentOn}T00:00:00Z`);
  day.setUTCDate(day.getUTCDate() + LOAN_DAYS);
  if (day.getUTCDay() === 0) day.setUTCDate(day.getUTCDate() + 1);
  return day.toISOString().slice(0, 10);
}
