<?php
function agent_token(string $user_id, array $roles = [], string $site = 'default'): string
{
    $secret = getenv('AGENT_RUN_SECRET') ?: throw new RuntimeException('Set AGENT_RUN_SECRET.');
    $base64url = fn($bytes) => rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
    $encode = fn($value) => $base64url(json_encode($value, JSON_THROW_ON_ERROR));
    $times = ['iat' => time(), 'exp' => time() + 15 * 60];
    $claims = ['sub' => $user_id, 'aud' => 'agent-run', 'iss' => $site, 'roles' => array_values($roles)] + $times;
    $signed = $encode(['alg' => 'HS256', 'typ' => 'JWT']) . '.' . $encode($claims);
    return $signed . '.' . $base64url(hash_hmac('sha256', $signed, $secret, true));
}
