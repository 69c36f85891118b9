import { type SubmitEvent, useState } from 'react';
import { signIn } from './api.js';

export function SignIn({ onDone }: { onDone: () => void }) {
  const [problem, setProblem] = useState('');

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const credentials = Object.fromEntries(new FormData(event.currentTarget));
    signIn(credentials).then(onDone, (error: unknown) => setProblem((error as Error).message));
  }

  return (
    <form className="sign-in" onSubmit={submit}>
      <img src="icon.svg" alt="" width="40" />
      <h1>Sign in to the support desk</h1>
      <label>
        <small>Name</small>
        <input name="name" defaultValue="alice" autoComplete="username" required />
      </label>
      <label>
        <small>Password</small>
        <input
          name="password"
          type="password"
          defaultValue="alice-password"
          autoComplete="current-password"
          required
          autoFocus
        />
      </label>
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
      <button className="primary">Sign in</button>
      <small>alice and bob are customers, and root is an admin. Their passwords are alice-password, and so on.</small>
    </form>
  );
}
