import { render } from 'preact';
import { App } from './app.js';
import { connect } from './connection.js';
import { ignoreHeldEnter } from './parts/keys.js';
import './styles/base.css';
import './styles/layout.css';
import './styles/controls.css';
import './styles/tools.css';
import './styles/chat.css';
import './styles/runs.css';

addEventListener('keydown', ignoreHeldEnter, { capture: true });
void connect();
render(<App />, document.body);
